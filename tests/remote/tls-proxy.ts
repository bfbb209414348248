import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createSecureServer } from "node:http2";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

const UNAUTHENTICATED = 16;

/** Stands before a Temporal server as a hosted one would: with TLS, and only for one API key. */
export async function startTlsProxy(folder: string, serverAddress: string, apiKey: string) {
  const [key, certificate] = [`${folder}/key.pem`, `${folder}/certificate.pem`];
  const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost
    -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE`;
  execFileSync("openssl", [...request.split(/\s+/), "-keyout", key, "-out", certificate], {
    stdio: "pipe",
  });

  const server = connect(`http://${serverAddress}`).on("error", () => {});
  const proxy = createSecureServer({ key: readFileSync(key), cert: readFileSync(certificate) });
  proxy.on("stream", (incoming, headers) => {
    incoming.on("error", () => {});
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = { "grpc-status": UNAUTHENTICATED, "grpc-message": "Wrong API key" };
      incoming.respond({ "content-type": "application/grpc", ...refusal }, { endStream: true });
      return;
    }
    const outgoing = server.request({ ...headers, ":scheme": "http" }).on("error", () => {});
    let trailers = {};
    outgoing.on("trailers", (received) => (trailers = received));
    outgoing.on("response", (response) => {
      if (incoming.destroyed) return;
      // A gRPC error is headers alone.
      const endStream = "grpc-status" in response;
      incoming.respond(response, { endStream, waitForTrailers: !endStream });
      if (!endStream) outgoing.pipe(incoming);
    });
    incoming.on("wantTrailers", () => incoming.sendTrailers(trailers));
    incoming.on("close", () => outgoing.destroy());
    incoming.pipe(outgoing);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  // Workers may outlast this. The connection to the server ends with the server, which stops last.
  onTestFinished(() => void proxy.close());
  return { address: `localhost:${(proxy.address() as AddressInfo).port}`, certificate };
}
