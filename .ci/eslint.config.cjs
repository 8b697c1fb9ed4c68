"use strict";
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { ignores: ["internal/web/page/**"], languageOptions: { globals: globals.node } },
  { files: ["internal/web/**/*.{js,mjs}"], languageOptions: { globals: globals.browser } },
];
