package java

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
	"tenon/internal/syntax"
)

var importing = &lang.Importing{
	Keeps: func(lang.ParsedFile, facts.ImportSite) bool { return false },
	Mentions: func(n syntax.Node) bool {
		return n.Kind() != "line_comment" && !strings.Contains(n.Kind(), "string") || bytes.HasPrefix(n.Bytes(), []byte("///"))
	},
	Lacks: lacksImport, Borrowed: borrowedImport, Offers: offeredImports, Spell: importStatement,
	Header: func(n syntax.Node) bool { return n.Kind() == "package_declaration" },
}

const alwaysImported = `AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException AssertionError
	AutoCloseable Boolean Byte CharSequence Character Class ClassCastException ClassLoader ClassNotFoundException CloneNotSupportedException
	Cloneable Comparable Deprecated Double Enum Error Exception Float FunctionalInterface IllegalAccessException IllegalArgumentException
	IllegalStateException IndexOutOfBoundsException InstantiationException Integer InterruptedException Iterable LinkageError Long Math Module
	NoSuchFieldException NoSuchMethodException NullPointerException Number NumberFormatException Object OutOfMemoryError Override Package
	Process ProcessBuilder Readable Record ReflectiveOperationException Runnable Runtime RuntimeException SafeVarargs SecurityException Short
	StackOverflowError StackTraceElement StrictMath String StringBuffer StringBuilder SuppressWarnings System Thread ThreadLocal Throwable
	UnsupportedOperationException Void`

var standardTypes = map[string]string{
	"java.io": `BufferedInputStream BufferedOutputStream BufferedReader BufferedWriter ByteArrayInputStream ByteArrayOutputStream Closeable
		EOFException File FileInputStream FileNotFoundException FileOutputStream FileReader FileWriter IOException InputStream InputStreamReader
		OutputStream OutputStreamWriter PrintStream PrintWriter Reader Serializable StringReader StringWriter UncheckedIOException Writer`,
	"java.math":        "BigDecimal BigInteger RoundingMode",
	"java.net":         "InetAddress Socket URI URL",
	"java.nio":         "ByteBuffer",
	"java.nio.charset": "Charset StandardCharsets",
	"java.nio.file":    "Files Path Paths",
	"java.time":        "Clock Duration Instant LocalDate LocalDateTime LocalTime ZoneId ZonedDateTime",
	"java.util": `ArrayDeque ArrayList Arrays Base64 BitSet Collection Collections Comparator Date Deque EnumMap EnumSet HashMap HashSet Iterator
		LinkedHashMap LinkedHashSet LinkedList List Locale Map NoSuchElementException Objects Optional PriorityQueue Properties Queue Random
		Scanner Set SortedMap SortedSet StringJoiner TreeMap TreeSet UUID`,
	"java.util.concurrent":        "Callable CompletableFuture ConcurrentHashMap ConcurrentMap CountDownLatch ExecutionException Executor ExecutorService Executors Future TimeUnit TimeoutException",
	"java.util.concurrent.atomic": "AtomicBoolean AtomicInteger AtomicLong AtomicReference",
	"java.util.concurrent.locks":  "Lock ReentrantLock",
	"java.util.function":          "BiConsumer BiFunction BinaryOperator Consumer Function Predicate Supplier UnaryOperator",
	"java.util.regex":             "Matcher Pattern",
	"java.util.stream":            "Collectors IntStream Stream",
}

// lacksImport leaves out what an unseen superclass or an import on demand may supply.
func lacksImport(f lang.ParsedFile, use lang.Site, _ lang.Meaning) bool {
	name, space := use.Name(), use.Expr().Space
	for _, site := range f.Unit.Imports {
		if d := (lang.Symbol{Unit: f.Unit, ID: site.Decl}); d.Name() == facts.Wildcard {
			listed, isStandard := standardTypes[site.Specifier]
			isKnown := isStandard || slices.ContainsFunc(f.Resolver.Paths(), func(file string) bool {
				return strings.Contains("/"+file, "/"+strings.ReplaceAll(site.Specifier, ".", "/")+"/")
			})
			isStatic := d.Decl().Space == 0
			if isStatic != nominal.LooksLikeType(name) && (!isKnown || lang.Among(name, listed)) {
				return false
			}
		}
	}
	if space.Meets(facts.Types) && nominal.LooksLikeType(name) {
		return !lang.Among(name, alwaysImported)
	}
	for class := nominal.EnclosingType(use.Enclosing()); class.Exists(); class = nominal.EnclosingType(class.Parent()) {
		if len(class.Decl().Bases) > 0 {
			return false
		}
	}
	return space == facts.Functions && !lang.Among(name, "clone equals getClass hashCode notify notifyAll toString wait")
}

func borrowedImport(_ lang.ParsedFile, other *lang.Unit, site facts.ImportSite, want lang.Want) (lang.Supply, bool) {
	s := lang.Supply{Module: strings.TrimSuffix(site.Specifier, "."+want.Name), Member: want.Name, Name: want.Name}
	if other.Decls[site.Decl].Space == 0 {
		s.Modifier = "static "
	}
	return s, true
}

func offeredImports(f lang.ParsedFile, want lang.Want) (supplies []lang.Supply) {
	for _, s := range f.Resolver.Declaring(want.Name) {
		isReachable := s.Unit.Package != "" && !s.Has(facts.Private|facts.Local) && (s.Has(facts.Exported) || s.Unit.Package == f.Unit.Package)
		if s.Kind().IsType() && isReachable && nominal.LooksLikeType(want.Name) {
			owner := strings.TrimSuffix(s.Unit.Package+"."+s.Unit.Qualified(int(s.Decl().Symbol)), "."+want.Name)
			supplies = append(supplies, lang.Supply{Module: owner, Member: want.Name, Name: want.Name, Symbol: s})
		}
	}
	for _, pkg := range lang.Listing(standardTypes, want.Name) {
		supplies = append(supplies, lang.Supply{Module: pkg, Member: want.Name, Name: want.Name})
	}
	return supplies
}

func importStatement(_ lang.ParsedFile, s lang.Supply) string {
	return "import " + s.Modifier + s.Module + "." + s.Member + ";"
}
