// The hook's compiled code on disk: the code, a checksum, and a byte that counts how often it has been saved.
const TRAILER_BYTES = 5;
const SECTOR_BYTES = 512;

export function packCode(code: Buffer, saves: number): Buffer {
  const trailer = Buffer.alloc(TRAILER_BYTES, saves);
  trailer.writeInt32LE(checksum(code));
  return Buffer.concat([code, trailer]);
}

/** V8 crashes on code with a hole in it, such as a power cut leaves, and would do so at every call. */
export function unpackCode(bytes: Buffer): { code: Buffer; saves?: number } | undefined {
  const code = bytes.subarray(0, -TRAILER_BYTES);
  const isWhole = code.length > 0 && bytes.readInt32LE(code.length) === checksum(code);
  return isWhole ? { code, saves: bytes.at(-1) } : undefined;
}

/** Of one word in each sector, as a disk loses them whole. Checking every byte would slow each hook. */
function checksum({ buffer, byteOffset, length }: Buffer): number {
  const words = new DataView(buffer, byteOffset, length);
  let sum = length;
  for (let at = 0; at + 4 <= length; at += SECTOR_BYTES) sum = (sum * 31 + words.getInt32(at)) | 0;
  return sum;
}
