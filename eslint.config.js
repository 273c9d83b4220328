import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["target", "**/out", "**/types.d.ts"] },
  js.configs.recommended,
  typescript.configs.recommended,
  // The type checker knows the names of each environment.
  { rules: { "no-undef": "off" } },
);
