const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export function formatFileSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes < 1024 ** 2) return `${NUMBER.format(bytes / 1024)} KiB`;
  if (bytes < 1024 ** 3) return `${NUMBER.format(bytes / 1024 ** 2)} MiB`;
  if (bytes < 1024 ** 4) return `${NUMBER.format(bytes / 1024 ** 3)} GiB`;
  return `${NUMBER.format(bytes / 1024 ** 4)} TiB`;
}
