import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactElement, ReactNode } from "react";
import { Shell } from "@/components/shell/shell";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Inspectdeck", template: "%s · Inspectdeck" },
  icons: "/icon.svg",
  robots: "noindex, nofollow",
  referrer: "no-referrer",
};

// Reading the cookie also makes every page render per request, which the policy's nonce needs.
export default async function Layout({ children }: { children: ReactNode }): Promise<ReactElement> {
  const theme = (await cookies()).get("theme")?.value;
  return (
    <html lang="en" data-theme={theme === "light" || theme === "dark" ? theme : undefined}>
      <body>
        <Shell>{children}</Shell>
      </body>
    </html>
  );
}
