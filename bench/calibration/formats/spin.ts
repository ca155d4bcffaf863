export function spin(ns: number): void {
  const endMs = performance.now() + ns / 1e6;
  while (performance.now() < endMs);
}
