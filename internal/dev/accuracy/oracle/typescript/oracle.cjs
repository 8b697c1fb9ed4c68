// @ts-check
// Prints what the TypeScript compiler says that a project declares and uses, in the
// format of package truth.
//
//	node oracle.cjs [--js] [--properties] PROJECT
//
// The package "typescript" (version 5) must be on NODE_PATH. Each file is checked
// under its nearest tsconfig.json. --js scores the JavaScript files instead of the
// TypeScript ones; --properties counts every property as a method.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const flags = process.argv.slice(2, -1);
const root = fs.realpathSync(process.argv[process.argv.length - 1]);
const extensions = flags.includes("--js") ? [".js", ".jsx", ".mjs", ".cjs"] : [".ts", ".tsx", ".mts", ".cts"];

/** @param {string[]} suffixes */
const projectFiles = (suffixes) => ts.sys.readDirectory(root, suffixes, ["**/node_modules"]);

/** @param {string} file */
const relative = (file) => path.relative(root, file).replaceAll(path.sep, "/");

/** @type {Record<string, string>[]} */
const records = [];

/** @param {Record<string, string>} record */
function print(record) {
  records.push(record);
}

/**
 * Each program merges the declarations that it holds, so defs that any of them
 * merges are one. This leads from a def to the one that stands for it.
 * @type {Map<string, string>}
 */
const mergedInto = new Map();

/**
 * @param {string} def
 * @returns {string}
 */
const canonical = (def) => (mergedInto.has(def) ? canonical(mergedInto.get(def) ?? def) : def);

/**
 * Returns a host for which the project's own packages are installed, as a package
 * manager links those of a workspace.
 * @param {ts.CompilerOptions} options
 * @param {Map<string, string>} packages folders by name
 * @param {Map<string, ts.SourceFile | undefined>} libraries the parsed lib files
 * @returns {ts.CompilerHost}
 */
function linkingHost(options, packages, libraries) {
  const host = ts.createCompilerHost(options, true);
  const modules = `${root}/node_modules`;
  /** @param {string} file */
  const real = (file) => {
    const [, name, rest] = /^\/((?:@[^/]+\/)?[^/]+)(.*)/.exec(file.startsWith(modules) ? file.slice(modules.length) : "") ?? [];
    return packages.has(name) ? packages.get(name) + rest : file;
  };
  return {
    ...host,
    fileExists: (file) => host.fileExists(real(file)),
    readFile: (file) => host.readFile(real(file)),
    directoryExists: (folder) => folder.startsWith(modules) || ts.sys.directoryExists(folder),
    realpath: real,
    getSourceFile(file, version) {
      if (file.startsWith(root)) return host.getSourceFile(real(file), version);
      if (!libraries.has(file)) libraries.set(file, host.getSourceFile(file, version));
      return libraries.get(file);
    },
  };
}

/**
 * Returns where a name starts; for a string, where its text does.
 * @param {ts.Node} name
 */
function place(name) {
  const file = name.getSourceFile();
  const start = name.getStart(file) + (ts.isStringLiteral(name) ? 1 : 0);
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  return `${relative(file.fileName)}:${line + 1}:${[...file.text.slice(start - character, start)].length + 1}`;
}

/** @param {ts.Node | undefined} node */
const isFunction = (node) => node !== undefined && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

/** @param {ts.Node} node */
const declaresType = (node) => ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isEnumDeclaration(node);

/**
 * Returns the group in which a declaration is scored, if it is.
 * @param {ts.Node} node
 * @returns {string | undefined}
 */
function kindOf(node) {
  if (ts.isFunctionDeclaration(node) || (ts.isVariableDeclaration(node) && isFunction(node.initializer))) return "function";
  if (declaresType(node)) return "type";
  if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return "method";
  if ((ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node)) && isFunction(node.initializer)) return "method";
  if (ts.isPropertyAccessExpression(node) && ts.isBinaryExpression(node.parent) && isFunction(node.parent.right)) {
    return /^(module\.)?exports$/.test(node.expression.getText()) ? "function" : "method";
  }
  const isProperty = ts.isPropertySignature(node) || ts.isPropertyDeclaration(node) || ts.isAccessor(node);
  return isProperty && flags.includes("--properties") ? "method" : undefined;
}

/** @param {ts.Node} node */
const nameOf = (node) => (ts.isPropertyAccessExpression(node) ? node.name : /** @type {ts.NamedDeclaration} */ (node).name);

/** @param {ts.PropertyAccessExpression} access */
const declaresExport = (access) =>
  ts.isBinaryExpression(access.parent) && access.parent.left === access && /^(module\.)?exports$/.test(access.expression.getText());

/**
 * Returns the name that an entry of "module.exports = {…}" exports. The compiler
 * follows such an entry to its name only if all of them are shorthands.
 * @param {ts.Node} entry
 * @returns {ts.Identifier | undefined}
 */
function exportedName(entry) {
  const value = ts.isShorthandPropertyAssignment(entry) ? entry.name : ts.isPropertyAssignment(entry) ? entry.initializer : undefined;
  const assignment = value && entry.parent.parent;
  return assignment && ts.isBinaryExpression(assignment) && assignment.left.getText() === "module.exports" && ts.isIdentifier(value) ? value : undefined;
}

/** @param {ts.BindingElement | ts.ImportSpecifier | ts.ExportSpecifier} node */
const takenName = (node) => node.propertyName ?? node.name;

/** @param {ts.StringLiteral} key */
const isIndex = ({ parent }) => ts.isElementAccessExpression(parent) || (ts.isLiteralTypeNode(parent) && ts.isIndexedAccessTypeNode(parent.parent));

/** Reports the names of the files of one program. */
class Reporter {
  /**
   * @param {ts.TypeChecker} checker
   * @param {Set<string>} scored the files whose declarations count
   */
  constructor(checker, scored) {
    this.checker = checker;
    this.scored = scored;
  }

  /**
   * Prints the def of which a declaration is part, and returns its place.
   * @param {ts.Node} declaration
   * @returns {string | undefined}
   */
  def(declaration) {
    const name = nameOf(declaration);
    if (!name || !ts.isMemberName(name) || !this.scored.has(declaration.getSourceFile().fileName)) return undefined;
    const merged = this.checker.getSymbolAtLocation(name)?.declarations ?? [];
    /** @type {string | undefined} */
    let first;
    for (const part of merged.some((other) => other === declaration) ? merged : [declaration]) {
      const [kind, partName] = [kindOf(part), nameOf(part)];
      if (!kind || !partName || !this.scored.has(part.getSourceFile().fileName)) continue;
      const def = canonical(place(partName));
      if (!first) print({ def: (first = def), name: name.text, kind });
      else if (def !== first) mergedInto.set(def, first);
    }
    return first;
  }

  /**
   * @param {ts.Node} name
   * @param {ts.Symbol | undefined} symbol
   */
  use(name, symbol) {
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
    // The compiler does not follow "exports = module.exports = f" back to f.
    if (!target || this.checker.isUnknownSymbol(target) || target.name === "export=") {
      print({ unknown: place(name) });
      return;
    }
    for (const declaration of target.declarations ?? []) {
      const exported = exportedName(declaration);
      if (exported && exported !== name) {
        const isShorthand = ts.isShorthandPropertyAssignment(declaration);
        this.use(name, isShorthand ? this.checker.getShorthandAssignmentValueSymbol(declaration) : this.checker.getSymbolAtLocation(exported));
      }
      const def = nameOf(declaration) === name ? undefined : this.def(declaration);
      if (def) print({ use: place(name), def });
    }
  }

  /**
   * Reports a key as a use of the property of that name in any arm of a type.
   * @param {ts.Identifier | ts.PrivateIdentifier | ts.StringLiteral} key
   * @param {ts.Type | undefined} type
   */
  key(key, type) {
    if (!type || type.flags & ts.TypeFlags.Any) print({ unknown: place(key) });
    for (const arm of type?.isUnion() ? type.types : type ? [type] : []) {
      const property = this.checker.getApparentType(arm).getProperty(key.text);
      if (property) this.use(key, property);
    }
  }

  /**
   * Returns the type that the keys of an object literal or of attributes belong to.
   * @param {ts.ObjectLiteralExpression | ts.JsxAttributes} object
   */
  wantedOf(object) {
    const { parent } = object;
    if (ts.isJsxOpeningLikeElement(parent) && this.checker.getTypeAtLocation(parent.tagName).flags & ts.TypeFlags.Any) return undefined;
    const isPattern = ts.isBinaryExpression(parent) && parent.left === object && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    return isPattern ? this.checker.getTypeAtLocation(parent.right) : this.checker.getContextualType(object);
  }

  /**
   * Returns the type that a pattern takes apart. For a callback whose callee is unknown,
   * the compiler makes one up from the pattern itself, which is no knowledge.
   * @param {ts.ObjectBindingPattern} pattern
   */
  typeOfPattern(pattern) {
    const type = this.checker.getTypeAtLocation(pattern);
    const isMadeUp = ts.isParameter(pattern.parent) && !pattern.parent.type && !type.symbol && !type.isUnionOrIntersection();
    return isMadeUp ? undefined : type;
  }

  /** @param {ts.Node} name */
  isScoredDeclaration(name) {
    return kindOf(name.parent) && this.checker.getSymbolAtLocation(name)?.declarations?.some((d) => d === name.parent);
  }

  /**
   * Reports the key of an entry in an object, and the variable that a shorthand reads.
   * @param {ts.Identifier | ts.PrivateIdentifier | ts.StringLiteral} name
   * @param {ts.ObjectLiteralExpression | ts.JsxAttributes} object
   */
  entry(name, object) {
    const isShorthand = ts.isShorthandPropertyAssignment(name.parent);
    if (isShorthand) this.use(name, this.checker.getShorthandAssignmentValueSymbol(name.parent));
    const wanted = this.wantedOf(object);
    if (wanted || !isShorthand) this.key(name, wanted);
  }

  /**
   * Reports the name that an import or export takes, but not the one that it gives.
   * @param {ts.Identifier | ts.PrivateIdentifier | ts.StringLiteral} name
   * @param {ts.ImportSpecifier | ts.ExportSpecifier} specifier
   */
  specifier(name, specifier) {
    if (takenName(specifier) === name && name.text !== "default") this.use(name, this.checker.getSymbolAtLocation(specifier.name));
  }

  /** @param {ts.Identifier | ts.PrivateIdentifier | ts.StringLiteral} name */
  name(name) {
    if (["this", "exports", "module"].includes(name.text)) return;
    const { checker } = this;
    const parent = name.parent;
    const isOwnName = nameOf(parent) === name;
    if (isOwnName && this.isScoredDeclaration(name)) this.def(parent);
    if (isOwnName && (ts.isObjectLiteralExpression(parent.parent) || ts.isJsxAttributes(parent.parent)) && !ts.isPropertyAccessExpression(parent)) {
      this.entry(name, parent.parent);
    } else if (ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent) && takenName(parent) === name) {
      if (!parent.dotDotDotToken) this.key(name, this.typeOfPattern(parent.parent));
    } else if (ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent)) {
      this.specifier(name, parent);
    } else if (ts.isStringLiteral(name)) {
      if (isIndex(name)) this.use(name, checker.getSymbolAtLocation(name));
    } else if (!isOwnName || (ts.isPropertyAccessExpression(parent) && !declaresExport(parent))) {
      this.use(name, checker.getSymbolAtLocation(name));
    }
  }

  /** @param {ts.Node} node */
  visit(node) {
    if (ts.isMemberName(node) || ts.isStringLiteral(node)) this.name(node);
    if (ts.isJSDocLinkLike(node) || ts.isJSDocSeeTag(node)) return;
    if (flags.includes("--js")) /** @type {{jsDoc?: ts.JSDoc[]}} */ (node).jsDoc?.forEach((doc) => this.visit(doc));
    ts.forEachChild(node, (child) => this.visit(child));
  }
}

/**
 * Returns the options of a tsconfig.json and the files that it includes.
 * @param {string | undefined} config
 * @returns {{options: ts.CompilerOptions, fileNames: string[]}}
 */
function settings(config) {
  const parsed = config && ts.getParsedCommandLineOfConfigFile(config, {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} });
  const options = { target: ts.ScriptTarget.ESNext, strict: true, jsx: ts.JsxEmit.Preserve, esModuleInterop: true, ...(parsed ? parsed.options : {}) };
  return {
    fileNames: parsed ? parsed.fileNames : [],
    options: { ...options, module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler, allowJs: true, checkJs: true, noEmit: true, types: [] },
  };
}

function main() {
  /** @type {Map<string, string>} */
  const packages = new Map();
  for (const manifest of projectFiles([".json"]).filter((file) => path.basename(file) === "package.json")) {
    const { name } = ts.readConfigFile(manifest, ts.sys.readFile).config ?? {};
    if (typeof name === "string" && !packages.has(name)) packages.set(name, path.dirname(manifest));
  }
  const scored = new Set(projectFiles(extensions));
  /** @type {Map<string | undefined, string[]>} */
  const groups = new Map();
  for (const file of scored) {
    const found = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
    const config = found?.startsWith(root) ? found : undefined;
    groups.set(config, [...(groups.get(config) ?? []), file]);
  }
  const libraries = new Map();
  for (const [config, files] of groups) {
    const { options, fileNames } = settings(config);
    const ambient = fileNames.filter((file) => file.endsWith(".d.ts"));
    const program = ts.createProgram([...files, ...ambient], options, linkingHost(options, packages, libraries));
    const reporter = new Reporter(program.getTypeChecker(), scored);
    for (const file of files) {
      const source = program.getSourceFile(file);
      if (!source) continue;
      print({ file: relative(file) });
      reporter.visit(source);
    }
  }
  const lines = new Set(records.map((record) => JSON.stringify(record.def ? { ...record, def: canonical(record.def) } : record)));
  process.stdout.write([...lines].join("\n") + "\n");
}

main();
