/** The key of the encrypted link that is open. It is only ever in the fragment, which a browser never sends. */
export const keyInAddress = (): string | undefined => /(?:^#|&)key=([\w-]+)/.exec(location.hash)?.[1];
