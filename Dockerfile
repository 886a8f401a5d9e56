FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --silent --pack-destination /tmp

FROM node:22-bookworm-slim
COPY --from=build /tmp/inspectdeck-*.tgz /tmp/
RUN npm install --global /tmp/inspectdeck-*.tgz \
  && npm cache clean --force \
  && install -d -o node -g node /data
USER node
ENV HOST=0.0.0.0 PORT=3000 INSPECTDECK_DATA_DIR=/data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=10s --start-period=20s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"]
CMD ["inspectdeck", "serve"]
