import { harmless } from "typecall/app";

const STYLES = { dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

/** A look that text can have on a terminal. */
export type Style = keyof typeof STYLES;

/** A stream of output that nothing written to it can steer. */
export class Screen {
  readonly #stream: NodeJS.WriteStream;
  /** How many line ends the output ends with, counting its start as two. */
  #breaks = 2;
  #hasStatus = false;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  /** Text that may end in the middle of a line. */
  write(text: string, style?: Style): void {
    if (text === "") return;
    this.status("");
    const trailing = text.length - text.replace(/(?<!\n)\n+$/, "").length;
    this.#breaks = trailing === text.length ? this.#breaks + trailing : trailing;
    this.#send(this.#styled(harmless(text), style));
  }

  /** Text on lines of its own. */
  line(text: string, style?: Style): void {
    this.endLine();
    this.write(`${text}\n`, style);
  }

  endLine(): void {
    if (this.#breaks === 0) this.write("\n");
    this.status("");
  }

  /** Leaves one empty line before what follows. */
  gap(): void {
    this.write("\n".repeat(Math.max(0, 2 - this.#breaks)));
    this.status("");
  }

  /** Says that something else, such as a prompt, has just written a line. */
  noteLine(): void {
    this.#breaks = 1;
  }

  /** Shows a line on a terminal until something else is written. An empty text removes it. */
  status(text: string): void {
    const canShow = this.#stream.isTTY && process.env.TERM !== "dumb" && this.#breaks > 0;
    if (!canShow || (text === "" && !this.#hasStatus)) return;
    // With wrapping off, the line keeps to one row however wide its characters are.
    this.#send(`\r\u001b[K${text && `\u001b[?7l${this.#styled(harmless(text), "dim")}\u001b[?7h`}`);
    this.#hasStatus = text !== "";
  }

  #styled(text: string, style: Style | undefined): string {
    const hasColour = style !== undefined && this.#stream.isTTY && this.#stream.hasColors();
    return hasColour ? `\u001b[${STYLES[style]}m${text}\u001b[0m` : text;
  }

  #send(text: string): void {
    if (this.#stream.writable) this.#stream.write(text);
  }
}
