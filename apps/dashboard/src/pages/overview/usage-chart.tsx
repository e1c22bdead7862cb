import '@mantine/charts/styles.css';
import { BarChart } from '@mantine/charts';
import type { ReactNode } from 'react';

const SHORT = new Intl.NumberFormat('en', { notation: 'compact' });

export default function UsageChart({
  days,
}: {
  days: { label: string; signatures: number }[];
}): ReactNode {
  return (
    <BarChart
      aria-hidden
      accessibilityLayer={false}
      h="100%"
      data={days}
      dataKey="label"
      series={[{ name: 'signatures', label: 'Signatures', color: 'blue.6' }]}
      valueFormatter={(count) => count.toLocaleString('en')}
      tickLine="none"
      gridColor="gray.3"
      textColor="dimmed"
      barChartProps={{ margin: { top: 8 } }}
      barProps={{ radius: [3, 3, 0, 0] }}
      xAxisProps={{ minTickGap: 28, interval: 'equidistantPreserveStart' }}
      yAxisProps={{
        width: 44,
        interval: 0,
        allowDecimals: false,
        tickFormatter: (count: number) => SHORT.format(count),
      }}
    />
  );
}
