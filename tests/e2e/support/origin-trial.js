import { generateKeyPairSync, sign } from 'node:crypto';

/** A signing key of our own. Chrome accepts its tokens when it is started with `flag`. */
export function originTrial() {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const rawKey = Buffer.from(publicKey.export({ format: 'jwk' }).x, 'base64url');
  return {
    flag: `--origin-trial-public-key=${rawKey.toString('base64')}`,
    token(origin) {
      const payload = Buffer.from(JSON.stringify({ origin, feature: 'WebMCP', expiry: Math.floor(Date.now() / 1000) + 86_400 }));
      const [version, length] = [Buffer.from([3]), Buffer.alloc(4)];
      length.writeUInt32BE(payload.length);
      const signature = sign(null, Buffer.concat([version, length, payload]), privateKey);
      return Buffer.concat([version, signature, length, payload]).toString('base64');
    },
  };
}
