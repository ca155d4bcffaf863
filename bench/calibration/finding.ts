export interface Finding {
  trial: string;
  measured: string;
  target: string;
  met: boolean;
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}
