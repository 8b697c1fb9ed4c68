package index

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"tenon/grammars"
	"tenon/internal/config"
	"tenon/internal/index/scan"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/sandbox"
	"tenon/internal/text"
	"tenon/internal/workspace"
)

// setup is everything besides its path and bytes that decides how a file is indexed.
type setup struct {
	settings config.Settings
	// witness notices when the settings must be read again. The index's lock guards it.
	witness *scan.Witness
	problem string
	// mapped holds the project's choice of language by file name or by extension; nil means plain text.
	mapped map[string]*lang.Language
	keys   map[string]string // by language
	// fingerprint identifies the root under this setup. Stored stamps hold for one fingerprint only.
	fingerprint int64
}

func loadSetup(root *workspace.Root) *setup {
	s := &setup{witness: scan.NewWitness(root.Abs(config.ProjectFile)), mapped: map[string]*lang.Language{}, keys: map[string]string{}}
	for _, language := range languages.Known() {
		s.keys[language.Name] = languages.Key(language)
	}
	s.problem = languages.Problem()
	var err error
	if s.settings, err = config.Load(root.Path()); err != nil {
		s.problem = err.Error() + "; the defaults are used instead"
	}
	for _, pattern := range slices.Sorted(maps.Keys(s.settings.Languages)) {
		name := s.settings.Languages[pattern]
		if language := languages.Named(name); language != nil || name == languages.PlainText {
			s.mapped[strings.ToLower(strings.TrimPrefix(pattern, "*"))] = language
		} else if s.problem == "" {
			s.problem = fmt.Sprintf("%s maps %q to %q, which is none of %s, %s", config.ProjectFile, pattern, name,
				strings.Join(slices.Sorted(maps.Keys(s.keys)), ", "), languages.PlainText)
		}
	}
	s.fingerprint = int64(hashName(fmt.Sprint(root.Path(), s.keys, grammars.All(), s.settings.Languages, s.settings.ParseLimit)))
	return s
}

// mapping returns the project's choice for a file: by its whole name, else by its longest extension.
func (s *setup) mapping(file string) (language *lang.Language, chosen bool) {
	if len(s.mapped) == 0 {
		return nil, false
	}
	name := strings.ToLower(path.Base(file))
	for i := range len(name) {
		if i == 0 || name[i] == '.' {
			if language, chosen = s.mapped[name[i:]]; chosen {
				break
			}
		}
	}
	return language, chosen
}

func (s *setup) detect(file string, source []byte) *lang.Language {
	if language, chosen := s.mapping(file); chosen {
		return language
	}
	return languages.Detect(file, source)
}

// describe returns a file without its content. The status Parsed means that it is to be parsed.
func (s *setup) describe(file string, size int64, hash [sha256.Size]byte, source []byte) *File {
	return s.newFile(file, size, hash, s.detect(file, source))
}

const noLanguageDetail = "its language is not known; to parse it as one that is, map its extension under [languages] in " + config.ProjectFile

const onDemandDetail = "large, generated and test data is outlined only when a target or find's path names the file"

func (s *setup) newFile(file string, size int64, hash [sha256.Size]byte, language *lang.Language) *File {
	f := &File{Path: file, Size: size, Hash: hash, Role: roleOf(file, language)}
	if language == nil {
		f.Status, f.Detail = NoLanguage, noLanguageDetail
		if name := s.settings.Languages[path.Ext(file)]; name != "" && name != languages.PlainText {
			f.Detail = fmt.Sprintf("%s maps it to %q, which is not built in and has not been added with `tenon grammar add`", config.ProjectFile, name)
		}
		return f
	}
	switch f.Language, f.Data = language.Name, language.Data; {
	case size > s.settings.ParseLimit:
		f.Status, f.Detail = TooLarge, fmt.Sprintf("it is larger than the parse limit of %.3g MB", float64(s.settings.ParseLimit)/(1<<20))
	case f.Data && (size > language.IndexLimit || f.Role != Source):
		f.Status, f.Detail = OnDemand, onDemandDetail
	}
	return f
}

func (s *setup) pendingFile(entry *scan.Entry) *File {
	f := s.describe(entry.Path, entry.Stamp.Size, [sha256.Size]byte{}, nil)
	f.Status, f.Detail = Pending, "it has not been indexed yet"
	f.entry.Store(entry)
	return f
}

// restored returns the outcome that a stored state vouches for, or nil.
func (s *setup) restored(entry *scan.Entry, state fileState, c *content) *outcome {
	if state.stamp != entry.Stamp || state.stamp == (scan.Stamp{}) {
		return nil
	}
	if state.binary {
		return binaryOutcome(entry)
	}
	f := s.newFile(entry.Path, entry.Stamp.Size, state.hash, languages.Named(state.language))
	if f.Status == Parsed {
		if c == nil || c.key != s.keyOf(f) {
			return nil
		}
		f.setContent(c)
	}
	f.entry.Store(entry)
	return &outcome{file: f}
}

func (s *setup) keyOf(f *File) contentKey { return keyOf(f.Hash, s.keys[f.Language]) }

// maxParsingBytes bounds the source that is being parsed at once, since a tree takes many times its size.
const maxParsingBytes = 4 << 20

// parse returns a file's content, which records a failure that the same bytes would repeat.
// An error is a failure that may pass.
func (x *Index) parse(ctx context.Context, key contentKey, language string, document *text.Document) (c *content, err error) {
	// The largest file still leaves room for small ones.
	weight := int64(min(len(document.Text), maxParsingBytes*3/4))
	if err := x.parsing.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	defer x.parsing.Release(weight)
	defer func() {
		if cause := recover(); cause != nil {
			c, err = failedContent(key, fmt.Sprintf("the %s extractor failed: %v", language, cause)), nil
		}
	}()
	x.parses.Add(1)
	file, err := languages.Extract(ctx, x.sandbox, languages.Named(language), document.Text)
	if fault, ok := errors.AsType[*sandbox.Fault](err); ok && !fault.Permanent() {
		return nil, err
	}
	if err != nil {
		return failedContent(key, err.Error()), nil
	}
	return newContent(key, file, document.Line), nil
}
