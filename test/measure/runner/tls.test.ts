import { expect, test } from "bun:test";
import { join } from "node:path";
import { execute, useFolders, wirebench } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();

test.skipIf(!Bun.which("openssl"))("wss:// works only with a trusted certificate", async () => {
  const cwd = folder();
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
  const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert";
  await execute(["openssl", ...`${request} ${subject}`.split(" ")], { cwd });
  await using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    tls: { key: Bun.file(join(cwd, "key")), cert: Bun.file(join(cwd, "cert")) },
    fetch: (upgrade, self) => void self.upgrade(upgrade),
    websocket: { message: (socket, data) => socket.send(data) },
  });
  const brief = "run --workload small --format json --messages 100 --runs 1 --json --url";
  const caseWith = async (env) => {
    const args = [...brief.split(" "), `wss://127.0.0.1:${server.port}`];
    return JSON.parse((await wirebench(args, { cwd: folder(), env })).stdout).cases[0];
  };
  const [trusted, untrusted] = await Promise.all([
    caseWith({ NODE_EXTRA_CA_CERTS: join(cwd, "cert") }),
    caseWith({}),
  ]);
  expect(trusted).toMatchObject({ status: "ok", sent: 100, received: 100 });
  expect(untrusted).toMatchObject({
    status: "failed",
    reason: expect.stringMatching(/self.signed/i),
  });
});
