import { NextResponse, type NextRequest } from "next/server";

const isDev = process.env.NODE_ENV === "development";

export function proxy(request: NextRequest): NextResponse {
  const nonce = `'nonce-${btoa(crypto.randomUUID())}'`;
  const policy = [
    "default-src 'self'",
    `script-src 'self' ${nonce} 'strict-dynamic'${isDev ? " 'unsafe-eval'" : ""}`,
    `style-src 'self' ${isDev ? "'unsafe-inline'" : nonce}`,
    "style-src-attr 'unsafe-inline'",
    "worker-src 'self'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
  // Next reads the nonce from the request's header and puts it on its scripts.
  const headers = new Headers(request.headers);
  headers.set("Content-Security-Policy", policy);
  const response = NextResponse.next({ request: { headers } });
  response.headers.set("Content-Security-Policy", policy);
  return response;
}

// The API must stay out: Next passes a matched route only the first 10 MB of a body.
export const config = { matcher: ["/((?!api/|_next/static).*)"] };
