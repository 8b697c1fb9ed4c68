import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

/**
 * The oracle for Java: what javac binds each name to. Constructors count as functions. A name
 * that rests on a missing library is reported as unknown.
 */
public final class Oracle extends TreePathScanner<Void, Void> {
  private final Path root;
  private final Trees trees;
  private final PrintStream out = new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
  private final Map<Element, String> declared = new HashMap<>();
  private final List<Map.Entry<String, Element>> uses = new ArrayList<>();
  private CompilationUnitTree unit;
  private String source;

  private Oracle(Path root, Trees trees) {
    this.root = root;
    this.trees = trees;
  }

  public static void main(String[] args) throws IOException {
    Path root = Path.of(args[0]).toRealPath();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    List<Path> files;
    try (Stream<Path> all = Files.walk(root)) {
      files = all.filter(p -> p.toString().endsWith(".java") && !p.endsWith("module-info.java")).sorted().toList();
    }
    List<String> options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    JavacTask task = (JavacTask) compiler.getTask(null, manager, d -> {}, options, null, manager.getJavaFileObjectsFromPaths(files));
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    Oracle oracle = new Oracle(root, Trees.instance(task));
    for (CompilationUnitTree unit : units) {
      oracle.unit = unit;
      oracle.source = unit.getSourceFile().getCharContent(true).toString();
      oracle.out.printf("{\"file\":\"%s\"}%n", oracle.path());
      oracle.scan(unit, null);
    }
    for (Map.Entry<String, Element> use : oracle.uses) {
      if (oracle.declared.containsKey(use.getValue())) {
        oracle.out.printf("{\"use\":\"%s\",\"def\":\"%s\"}%n", use.getKey(), oracle.declared.get(use.getValue()));
      }
    }
    oracle.out.flush();
  }

  private String path() {
    return root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/').replace("\"", "\\\"");
  }

  private int start(Tree tree) {
    return (int) trees.getSourcePositions().getStartPosition(unit, tree);
  }

  /** Returns -1 for a tree that the compiler made up. */
  private int end(Tree tree) {
    return tree == null ? -1 : (int) trees.getSourcePositions().getEndPosition(unit, tree);
  }

  private String place(int offset) {
    long line = unit.getLineMap().getLineNumber(offset);
    int column = source.codePointCount((int) unit.getLineMap().getStartPosition(line), offset) + 1;
    return path() + ":" + line + ":" + column;
  }

  private Element element(Tree child) {
    return trees.getElement(new TreePath(getCurrentPath(), child));
  }

  /** Notes the declaration at hand, whose name is the first match of a pattern's group after an offset. */
  private void declare(CharSequence name, String pattern, int from, String kind) {
    Matcher matcher = Pattern.compile(String.format(pattern, Pattern.quote(name.toString()))).matcher(source);
    if (end(getCurrentPath().getLeaf()) >= 0 && !name.isEmpty() && matcher.find(from)) {
      String place = place(matcher.start(1));
      declared.put(trees.getElement(getCurrentPath()), place);
      out.printf("{\"def\":\"%s\",\"name\":\"%s\",\"kind\":\"%s\"}%n", place, name, kind);
    }
  }

  /** Notes a use whose name ends at an offset. */
  private void use(CharSequence name, int end, Element element) {
    if (end < 0 || !source.startsWith(name.toString(), end - name.length())) {
      return;
    }
    String place = place(end - name.length());
    if (element == null || isMissing(element.asType())) {
      out.printf("{\"unknown\":\"%s\"}%n", place);
    } else {
      uses.add(Map.entry(place, element));
    }
  }

  @Override
  public Void visitClass(ClassTree tree, Void unused) {
    declare(tree.getSimpleName(), "(?:class|interface|enum|record)\\s+(%s)\\b", Math.max(start(tree), end(tree.getModifiers()) - "interface".length()), "type");
    return super.visitClass(tree, unused);
  }

  @Override
  public Void visitMethod(MethodTree tree, Void unused) {
    int from = Math.max(start(tree), end(tree.getModifiers()));
    if (tree.getReturnType() == null) {
      declare(((ClassTree) getCurrentPath().getParentPath().getLeaf()).getSimpleName(), "\\b(%s)\\s*[({]", from, "function");
    } else {
      declare(tree.getName(), "(?<![\\w$])(%s)\\s*\\(", from, "method");
    }
    return end(tree) < 0 ? null : super.visitMethod(tree, unused);
  }

  /** With an argument of a missing type, javac picks any overload. */
  @Override
  public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
    Tree callee = tree.getMethodSelect();
    if (tree.getArguments().stream().anyMatch(a -> isMissing(trees.getTypeMirror(new TreePath(getCurrentPath(), a))))) {
      use(callee instanceof MemberSelectTree select ? select.getIdentifier() : callee.toString(), end(callee), null);
    }
    return super.visitMethodInvocation(tree, unused);
  }

  private static boolean isMissing(TypeMirror type) {
    return type == null || type.getKind() == TypeKind.ERROR;
  }

  @Override
  public Void visitIdentifier(IdentifierTree tree, Void unused) {
    use(tree.getName(), end(tree), trees.getElement(getCurrentPath()));
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
    use(tree.getIdentifier(), end(tree), trees.getElement(getCurrentPath()));
    return super.visitMemberSelect(tree, unused);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
    if (tree.getMode() == MemberReferenceTree.ReferenceMode.NEW) {
      useConstructor(tree.getQualifierExpression(), trees.getElement(getCurrentPath()));
    } else {
      use(tree.getName(), end(tree), trees.getElement(getCurrentPath()));
    }
    return super.visitMemberReference(tree, unused);
  }

  @Override
  public Void visitNewClass(NewClassTree tree, Void unused) {
    Element constructor = trees.getElement(getCurrentPath());
    // An anonymous class's own constructor only passes its arguments on.
    if (tree.getClassBody() != null && !tree.getClassBody().getMembers().isEmpty()
        && tree.getClassBody().getMembers().get(0) instanceof MethodTree own && end(own) < 0
        && own.getBody().getStatements().get(0) instanceof ExpressionStatementTree call) {
      constructor = element(call.getExpression());
    }
    useConstructor(tree.getIdentifier(), constructor);
    return super.visitNewClass(tree, unused);
  }

  /** Notes the name of a type as a use of the constructor that it stands for. */
  private void useConstructor(Tree written, Element constructor) {
    Tree type = written instanceof ParameterizedTypeTree generic ? generic.getType() : written;
    if (type instanceof IdentifierTree name) {
      use(name.getName(), end(type), constructor);
    } else if (type instanceof MemberSelectTree select) {
      use(select.getIdentifier(), end(type), constructor);
    }
  }
}
