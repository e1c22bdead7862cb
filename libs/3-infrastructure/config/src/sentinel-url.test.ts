import { expect, it } from 'vitest';
import { parseSentinelUrl } from './sentinel-url.js';

it('reads every part of a Sentinel URL', () => {
  const url =
    'rediss+sentinel://app:p%40ss+1@a.example,[fd00::1]:5000/main/3' +
    '?sentinelUsername=watch&sentinelPassword=a+b%26=';
  expect(parseSentinelUrl(url)).toEqual({
    sentinels: [
      { host: 'a.example', port: 26379 },
      { host: 'fd00::1', port: 5000 },
    ],
    name: 'main',
    db: 3,
    username: 'app',
    password: 'p@ss+1',
    sentinelUsername: 'watch',
    sentinelPassword: 'a+b&=',
  });
});

it.each(['a:1', 'a:1,/main', 'a:70000/main', 'a/main/x', 'a/main?sentinelPasword=x'])(
  'refuses redis+sentinel://%s',
  (rest) => {
    expect(parseSentinelUrl(`redis+sentinel://${rest}`)).toBeUndefined();
  },
);
