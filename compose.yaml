# POSTGRES_PASSWORD=$(openssl rand -hex 16) docker compose up --build
services:
  inspectdeck:
    build: .
    restart: unless-stopped
    ports:
      - "3000:3000"
    environment:
      DATABASE_URL: postgres://inspectdeck:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}@postgres/inspectdeck
      INSPECTDECK_PUBLIC_URL: ${INSPECTDECK_PUBLIC_URL:-}
      INSPECTDECK_UPLOAD_TOKEN: ${INSPECTDECK_UPLOAD_TOKEN:-}
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: inspectdeck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, inspectdeck]
      interval: 5s

volumes:
  postgres:
