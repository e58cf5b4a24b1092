import sharp from 'sharp';

/** One colour all over, as a sharp pipeline. */
export const plain = (background, width = 640, height = 360, channels = 3) =>
  sharp({ create: { width, height, channels, background } });

/** Smooth shapes with grain, which compresses and decodes as a photo does. */
export async function photo(width, height) {
  const noise = (across, sigma) => ({
    create: {
      width: across,
      height: Math.round((across * height) / width),
      channels: 3,
      noise: { type: 'gaussian', mean: 128, sigma },
    },
  });
  const shapes = await sharp(noise(80, 60)).png().toBuffer();
  const grain = { input: noise(width, 7), blend: 'overlay' };
  return sharp(shapes).resize(width, height).composite([grain]).removeAlpha();
}

export const asUpload = (bytes, mimeType = 'image/png') => ({
  imageBase64: bytes.toString('base64'),
  mimeType,
});

export const download = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer());

/** Names the colour at a point of the picture at `url`. Both coordinates run from 0 to 1. */
export async function colourAt(url, x = 0.5, y = 0.5) {
  const { data, info } = await sharp(await download(url))
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const at = (Math.floor(y * info.height) * info.width + Math.floor(x * info.width)) * 4;
  const [red, green, blue, alpha] = [...data.subarray(at, at + 4)].map((v) => Number(v > 127));
  const names = ['black', 'blue', 'lime', 'cyan', 'red', 'magenta', 'yellow', 'white'];
  return alpha ? names[red * 4 + green * 2 + blue] : 'transparent';
}
