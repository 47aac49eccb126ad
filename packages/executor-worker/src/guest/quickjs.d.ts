// What QuickJS has beyond ES2023. Only the code in this folder may use it.
interface String {
  toWellFormed(): string;
}
interface Uint8Array {
  toBase64(): string;
}
interface Uint8ArrayConstructor {
  fromBase64(text: string): Uint8Array;
}
