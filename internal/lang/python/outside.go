package python

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// Any library can hand back an object of the workspace, so what comes out of one
// is unknown, with two exceptions: an instance of its classes, and the plain data
// of some standard modules.

var plainType = lang.OutsideType("builtins.plain")

var plainModules = lang.SetOf(`array base64 binascii builtins bz2 calendar codecs configparser csv datetime decimal difflib email
	errno fnmatch fractions getpass gettext glob gzip hashlib hmac html io ipaddress json locale logging lzma math mimetypes ntpath os
	pathlib platform posixpath re secrets shlex shutil socket sqlite3 ssl stat statistics string struct subprocess sys sysconfig tarfile
	tempfile textwrap time unicodedata urllib uuid zipfile zlib zoneinfo`)

// otherStandardModules are the rest of those that no stray folder may stand in for.
var otherStandardModules = lang.SetOf(`__future__ abc argparse ast asyncio atexit bisect builtins cgi cmath cmd code collections colorsys compileall
	concurrent contextlib contextvars copy copyreg ctypes curses dataclasses dbm dis distutils doctest encodings enum faulthandler fcntl
	filecmp fileinput ftplib functools gc getopt graphlib grp heapq http imaplib importlib inspect itertools keyword linecache mailbox
	marshal mmap msvcrt multiprocessing netrc numbers operator optparse pdb pickle pkgutil plistlib pprint profile pstats pty pwd pydoc
	queue random readline reprlib resource runpy sched select selectors shelve signal site smtplib socketserver symtable syslog termios
	threading timeit tkinter token tokenize tomllib trace traceback tracemalloc tty types typing unittest venv warnings wave weakref
	webbrowser winreg wsgiref xml xmlrpc zipimport`)

// plainBuiltins are the built-in names that the prelude need not describe.
var plainBuiltins = lang.SetOf(`__debug__ __doc__ __file__ __module__ __name__ __package__ __path__ __qualname__
	all any ascii bin bool breakpoint bytearray bytes callable chr complex delattr dir exec exit float format hasattr hash help hex id
	input int isinstance issubclass len memoryview oct open ord print quit range repr setattr slice str`)

var builtinErrors = lang.SetOf(`ArithmeticError AssertionError AttributeError BaseExceptionGroup BlockingIOError BrokenPipeError BufferError
	BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError
	DeprecationWarning EOFError EncodingWarning EnvironmentError ExceptionGroup FileExistsError FileNotFoundError
	FloatingPointError FutureWarning GeneratorExit IOError ImportError ImportWarning IndentationError IndexError
	InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError
	NotADirectoryError NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError
	ProcessLookupError RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration
	StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError TypeError UnboundLocalError
	UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError
	Warning ZeroDivisionError`)

func isPlain(t *lang.Type) bool {
	if !t.Is(lang.Outside) {
		return false
	}
	top, _, _ := strings.Cut(t.Name, ".")
	return plainModules[top]
}

// plainIf returns the plain type if t is plain, and else the unknown one.
func plainIf(t *lang.Type) *lang.Type {
	if isPlain(t) {
		return plainType
	}
	return nil
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// outsideAttribute returns the type of the member that site takes of t.
func outsideAttribute(site lang.Site, t *lang.Type) *lang.Type {
	use, name := site.Expr(), site.Name()
	isPath := use.Role == facts.AsImport || use.Role == facts.AsType || use.Role == facts.AsBase || use.Space == qualifier
	switch {
	case t == plainType:
		return plainType
	case strings.HasPrefix(name, "current_") && !isPlain(t):
		return nil // a proxy, such as Flask-Login's current_user
	case isPath || isPlain(t) || isClassName([]byte(name)) && !isConstantName(name) || name == "namedtuple":
		return lang.OutsideType(t.Name + "." + name)
	}
	return nil
}

// outsideResult returns what calling something from outside the workspace yields.
func outsideResult(callee *lang.Type) *lang.Type {
	name := lastPart(callee.Name)
	standsIn := strings.Contains(name, "Proxy") || strings.Contains(name, "Mock") || strings.Contains(name, "Lazy")
	switch {
	case callee.Name == "collections.namedtuple":
		return lang.OutsideType("collections.NamedTuple")
	case isClassName([]byte(name)) && !standsIn && !strings.HasSuffix(name, made):
		return lang.OutsideType(callee.Name + made)
	}
	return plainIf(callee)
}

// made ends the name of an Outside type that a class was called for.
const made = "()"
