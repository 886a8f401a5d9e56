import { stagesFor } from "@/fixtures/stages";
import { causesOf } from "@/lib/diagnosis/diagnosis";
import { readText } from "@/lib/snapshot/read";
import { expect, test } from "vitest";

const { stage, object, pod, service } = stagesFor({
  app: "web",
  dep: "store",
  space: "shop",
  machine: "n1",
  port: 80,
  depPort: 5432,
});
const served = [pod({ name: "store" }), service({ ports: [{ name: "sql", port: 5432 }] })];
const ingress = (backend) => object("Ingress", "front", { spec: { rules: [{ http: { paths: [{ backend }] } }] } });
const to = (name, port) => ingress({ service: { name, port } });

test.each([
  ["no Service", to("stor", { number: 5432 }), "Service stor, which does not exist; the nearest is store"],
  ["no port", to("store", { number: 80 }), "port 80 of the Service store, which has only 5432 (sql)"],
  ["no port's name", ingress({ serviceName: "store", servicePort: "http" }), "port http"],
])("a backend that names %s is a cause", async (_, route, words) => {
  const causes = causesOf(await stage([...served, route]));
  expect(causes).toMatchObject([
    { code: "backend-missing", subject: { name: "front" }, summary: expect.stringContaining(words) },
  ]);
  expect(causes[0].evidence[0].pointer).toBe("/spec/rules/0/http/paths/0/backend");
});

test.each([
  ["by number", [...served, to("store", { number: 5432 })]],
  ["by name", [...served, to("store", { name: "sql" })]],
  ["to a load balancer's action", [...served, to("redirect", { name: "use-annotation" })]],
  ["in a dump without Services", [pod(), to("store", { number: 80 })]],
])("a route %s is none", async (_, documents) => expect(causesOf(await stage(documents))).toEqual([]));

test("each broken backend is named", async () => {
  const route = to("store", { number: 80 });
  route.spec.defaultBackend = { service: { name: "cart", port: { number: 80 } } };
  expect(causesOf(await stage([...served, route]))[0].summary).toMatch(
    /port 80 of the Service store.*cart, which does not exist/,
  );
});

test("a description gives the same routes", async () => {
  const text = `Name:             front
Labels:           <none>
Namespace:        shop
Address:
Ingress Class:    nginx
Default backend:  <default>
Rules:
  Host              Path  Backends
  ----              ----  --------
  shop.example.com
                    /      store:sql (10.0.0.7:5432)
                    /api   api:80 (<error: services "api" not found>)
Annotations:        <none>
Events:             <none>

Name:         web-0
Namespace:    shop
Containers:
  web:
    Image:  web:1
`;
  const found = (await readText(text)).resources.find(({ kind }) => kind === "Ingress");
  expect(found.summary()).toEqual(["shop.example.com"]);
  expect(found.links()).toMatchObject([
    { namespace: "shop", name: "store", port: "sql" },
    { name: "api", port: "80" },
  ]);
});
