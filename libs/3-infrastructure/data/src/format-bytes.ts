const UNITS = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

/** Such as `64 MiB` or `1.5 GiB`. */
export function formatBytes(bytes: number): string {
  const power = Math.floor(Math.log2(Math.max(1, bytes)) / 10);
  return `${(bytes / 1024 ** power).toLocaleString('en-US', { maximumFractionDigits: 2 })} ${UNITS[power]}`;
}
