/** Not `localeCompare`, whose order differs between machines. */
export function inOrder(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
