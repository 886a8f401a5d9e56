import { cli, expect, fixture, open, region, share, test } from "./harness";

const INCIDENT = "incidents/host/cache-out-of-memory.tar.gz";
const SUMMARY = "cache runs out of memory at its limit of 32 MiB. That takes down api and worker.";

test("a host's page leads with its cause, which opens to its proof and its victims", async ({ page }) => {
  await open(page, INCIDENT);
  const causes = region(page, "Problems");
  await expect(causes.getByRole("article")).toHaveCount(1);
  await expect(causes).toContainText(SUMMARY);
  await expect(causes.getByText(/Could not connect to Redis/).first()).toBeVisible();
  await causes.getByRole("link", { name: "worker", exact: true }).click();
  await expect(region(page, "Verdict")).toContainText("It fails because of cache");
});

test("a permalink has the cause, and its chat preview names it", async ({ page, request }) => {
  await open(page, INCIDENT);
  const link = await share(page, () =>
    expect(page.getByText(/What surrounds them goes too/)).toContainText("compose file (1)"),
  );
  expect(await (await request.get(link)).text()).toContain(
    'property="og:description" content="Out of memory: shop-cache-1, affecting 2 workloads"',
  );
  await page.goto(link);
  await expect(region(page, "Problems")).toContainText("cache runs out of memory at its limit of 32 MiB.");
});

test("explain leads with the cause, folds what is healthy, and is a gate", async () => {
  const explain = (name, ...flags) => cli(["explain", fixture(name), ...flags]);
  const { stdout, status } = await explain("incidents/cluster/liveness-port/describe.txt");
  expect(stdout).toMatch(/^Cause +probe-wrong-port +Deployment shop-\d+\/web\n/);
  expect(stdout).toMatch(/4 containers with no failure/);
  expect(status).toBe(0);
  expect((await explain(INCIDENT, "--fail-on-cause")).status).toBe(1);
  expect((await explain(INCIDENT, "--fail-on-cause", "--ignore", "memory-limit")).status).toBe(0);
  expect((await explain("incidents/host/healthy.tar.gz", "--fail-on-cause")).status).toBe(0);
  expect(await explain(INCIDENT, "--ignore", "memory")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("“memory” is neither"),
  });
});
