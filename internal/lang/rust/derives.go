package rust

import (
	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
)

// namingDerives make keys, columns, flags or text of the names of fields and variants.
const namingDerives = "Serialize Deserialize FromRow Queryable Insertable Selectable AsChangeset Parser Args Subcommand ValueEnum EnumString AsRefStr IntoStaticStr Template"

// ownKey matches an attribute that gives a field or variant another name, or none.
var ownKey = lazy.Regexp(`#\[[^\]]*\b(?:(?:rename|column_name|long|name|serialize)\s*=|(?:skip|flatten)\s*[,)])`)

// derivedKey says, as [lang.Naming.Fixed] does, which derive makes data of the name of s.
func derivedKey(s lang.Symbol, source []byte) string {
	if s.Kind() != facts.Field && s.Kind() != facts.Variant || s.Listed() != nil && ownKey().Match(source[s.Listed().Range.Start:s.Decl().At]) {
		return ""
	}
	owner := s.Parent()
	if owner.Kind() == facts.Variant {
		owner = owner.Parent()
	}
	for _, mark := range s.Unit.Sites(owner.Decl().Marks) {
		if lang.Among(mark.Name(), namingDerives) {
			return "is also the name that derive(" + mark.Name() + ") reads or writes"
		}
	}
	return ""
}
