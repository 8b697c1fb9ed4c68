package edit

import (
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/journal"
	"tenon/internal/lazy"
	"tenon/internal/secret"
	"tenon/internal/target"
	"tenon/internal/text"
)

var versionForm = lazy.Regexp(`^[0-9a-fA-F]{16,64}$`)

// CheckVersion fails unless version is empty or that of the place: its file's,
// or a symbol's own.
func (d *Draft) CheckVersion(ctx context.Context, place *target.Place, version string) error {
	switch {
	case version == "" || hasVersion(place, version):
		return nil
	case !versionForm().MatchString(version):
		return invalid("%q is not a version; pass the %d hex digits that read gave", version, text.VersionLength).
			Then("read", map[string]any{"targets": []string{place.String()}})
	case place.Kind != target.Declaration && holdsVersion(ctx, place, version):
		conflict := failure.New(failure.VersionConflict, "that version is a symbol's; lines and files take the version of the whole file")
		return d.withCurrent(conflict, place)
	}
	what, sentence, by := d.whatChanged(ctx, place, version)
	conflict := failure.New(failure.VersionConflict, "%s", sentence).With("changed", what)
	if by != "" {
		conflict.Message += ", by change " + by
		conflict = conflict.With("change", by)
	}
	return d.withCurrent(conflict, place)
}

func hasVersion(place *target.Place, version string) bool {
	return text.MatchesVersion(version, place.Document.Raw) ||
		place.Kind == target.Declaration && text.MatchesVersion(version, place.Document.RawRange(place.Start, place.End))
}

// holdsVersion reports whether version is that of the place's file or of any symbol in it.
func holdsVersion(ctx context.Context, place *target.Place, version string) bool {
	if text.MatchesVersion(version, place.Document.Raw) {
		return true
	}
	outline, err := place.Outline(ctx)
	return err == nil && slices.ContainsFunc(outline.Symbols, func(s facts.Symbol) bool {
		return text.MatchesVersion(version, place.Document.RawRange(int(s.Range.Start), int(s.Range.End)))
	})
}

func (d *Draft) versionRequired(op string, place *target.Place) error {
	return d.withCurrent(failure.New(failure.VersionRequired, "%s needs the version of %s, to show that its text has been seen", op, place), place)
}

// withCurrent lets the caller recover in one call. A version never comes
// without all the text that it vouches for.
func (d *Draft) withCurrent(refusal *failure.Error, place *target.Place) error {
	const maxShown = 256 << 10
	doc := place.Document
	refusal = refusal.With("target", place.String())
	if doc.IsBinary() || place.End-place.Start > maxShown {
		return refusal.Then("read", map[string]any{"targets": []string{place.String()}})
	}
	current, masked := d.shown(doc, place.Start, place.End)
	switch {
	case masked:
		refusal.Message += "; it holds a masked secret, so change it with patch"
	case place.Kind == target.Declaration:
		refusal = refusal.With("version", doc.RangeVersion(place.Start, place.End))
	default:
		refusal = refusal.With("version", doc.Version())
	}
	return refusal.With("text", current)
}

// shown returns part of a document as the caller may see it.
func (d *Draft) shown(doc *text.Document, start, end int) (visible string, masked bool) {
	part := doc.Text[start:end]
	if d.editor.Masking {
		part, masked = secret.MaskRange(doc.Text, start, end)
	}
	return string(part), masked
}

// whatChanged says how a place differs from the given version of it. The
// signature and the culprit are known only if the journal holds that version.
func (d *Draft) whatChanged(ctx context.Context, place *target.Place, version string) (what, sentence, by string) {
	earlier, by := d.seenAs(ctx, place, version)
	switch {
	case place.Kind == target.LineRange:
		return "file", place.Path + " has changed since that version, and its lines may have shifted", by
	case place.Kind != target.Declaration:
		return "file", place.Path + " has changed since that version", by
	case earlier == nil:
		return "symbol", place.String() + " has changed since that version (or its file has, if the version is the file's)", ""
	case earlier.Document.RangeVersion(earlier.Start, earlier.End) == place.Document.RangeVersion(place.Start, place.End):
		return "file", place.Path + " has changed since that version, though not in " + place.Selector, by
	case signatureAt(ctx, earlier) != signatureAt(ctx, place):
		return "signature", "the signature of " + place.String() + " has changed since that version", by
	}
	return "symbol", place.String() + " has changed since that version", by
}

func signatureAt(ctx context.Context, place *target.Place) string {
	outline, err := place.Outline(ctx)
	if err != nil {
		return ""
	}
	return outline.Symbols[place.Symbol].Signature
}

// seenAs looks through the file's latest changes for the one that replaced a
// version, and returns the place as it was then.
func (d *Draft) seenAs(ctx context.Context, place *target.Place, version string) (earlier *target.Place, by string) {
	const searched = 8
	past, err := d.writer.Replaced(ctx, place.Path, searched)
	if err != nil {
		return nil, ""
	}
	for _, old := range past {
		if place.Kind != target.Declaration {
			if text.MatchesVersion(version, old.Content) {
				return nil, old.By
			}
		} else if earlier = d.locateIn(ctx, place, old); earlier != nil && hasVersion(earlier, version) {
			return earlier, old.By
		}
	}
	return nil, ""
}

func (d *Draft) locateIn(ctx context.Context, place *target.Place, old journal.Replaced) *target.Place {
	then, _, err := d.overlay(ctx, place.Path, old.Content)
	if err != nil {
		return nil
	}
	earlier, err := target.Locate(ctx, then, place.String())
	if err != nil || earlier.Kind != target.Declaration {
		return nil
	}
	return earlier
}
