import { delimiter } from "node:path";
import type { Variables } from "../process.js";

const CERTIFICATES = [
  "NODE_EXTRA_CA_CERTS",
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "REQUESTS_CA_BUNDLE",
  "PIP_CERT",
];
const FILES = [
  ...["resolv.conf", "hosts", "gai.conf", "ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf"],
  ...["ca-certificates", "pki/tls/certs", "pki/ca-trust"],
].map((name) => `/etc/${name}`);

/** It names a proxy or a certificate. */
export function isNetworkVariable(name: string): boolean {
  return CERTIFICATES.includes(name) || /^(?:https?|all|no)_proxy$/i.test(name);
}

/** What a sandbox must show for a name to be looked up and a server to be trusted. */
export function networkFiles(env: Variables): string[] {
  return [...FILES, ...CERTIFICATES.flatMap((name) => env[name]?.split(delimiter) ?? [])];
}
