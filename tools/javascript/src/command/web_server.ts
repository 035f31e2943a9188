// Takes the requests of `tare serve`, and sends the module's responses.
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

import type { HttpResponse, Mailbox, Pairs, Site } from "./messages.js";

const LOOPBACK = "127.0.0.1";

export class WebServer {
  readonly #waiting = new Map<number, ServerResponse>();
  #lastId = 0;

  constructor(readonly mailbox: Mailbox) {}

  async listen(site: Site): Promise<void> {
    // Only now, since every other command would pay to load it.
    const { createServer } = await import("node:http");
    const server = createServer((request, response) => this.#take(site, request, response));
    server.once("error", (problem: NodeJS.ErrnoException) => this.mailbox.send(problem.code ?? ""));
    server.listen(site.port, LOOPBACK, () => this.mailbox.send((server.address() as AddressInfo).port));
  }

  respond({ id, status, type, body, pause }: HttpResponse): void {
    const response = this.#waiting.get(id);
    this.#waiting.delete(id);
    const content = status === 404 && body.length === 0 ? "there is nothing at this address\n" : body;
    const send = (): unknown => response?.writeHead(status, { "Content-Type": type }).end(content);
    if (pause > 0) setTimeout(send, pause);
    else send();
  }

  #take(site: Site, request: IncomingMessage, response: ServerResponse): void {
    for (const [name, value] of Object.entries(site.headers)) response.setHeader(name, value);
    const refuse = (status: number, reason: string): void =>
      void response.writeHead(status, { "Content-Type": "text/plain; charset=utf-8", Connection: "close" }).end(reason);
    if (request.headers["transfer-encoding"] ?? request.headers["content-encoding"]) {
      return refuse(411, "the request must be uncompressed and state its length\n");
    }
    if (Number(request.headers["content-length"]) > site.mostBodyBytes) return refuse(413, "the request is too large\n");

    const pieces: Uint8Array[] = [];
    request.on("data", (piece: Uint8Array) => pieces.push(piece));
    request.on("end", () => {
      const [path = "", query] = (request.url ?? "").split("?", 2);
      const headers: Pairs = Object.entries(request.headersDistinct).flatMap(([name, values = []]) =>
        values.map((value): [string, string] => [name, value]),
      );
      const parameters = [...new URLSearchParams(query)];
      const id = ++this.#lastId;
      this.#waiting.set(id, response);
      this.mailbox.send({ id, method: request.method ?? "", path, headers, parameters, body: Buffer.concat(pieces) });
    });
  }
}
