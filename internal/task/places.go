package task

import (
	"context"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lazy"
	"tenon/internal/search"
	"tenon/internal/target"
)

const (
	mostPlaces    = 5
	mostAnchors   = 8
	mostNamesakes = 200
	impactDepth   = 3
)

// Place is somewhere to start, with what a change there could affect. It is stored
// as JSON, so its keys stay.
type Place struct {
	Target   string `json:"target"`
	Risk     string `json:"risk"`
	Affected int    `json:"affected"`
	Tests    int    `json:"tests"`
}

var (
	goalWord = lazy.Regexp("`?[\\pL\\pN_]+(?:(?:[./#-]|::)[\\pL\\pN_]+)*(?:`|\\()?")
	// codeLike matches a word that prose would not hold, and capitalised a name that it might.
	codeLike    = lazy.Regexp("[`(_./#:]|.\\p{Lu}")
	capitalised = lazy.Regexp(`^\p{Lu}`)
)

// Places ranks where to start on a goal: the given target, then the files and
// symbols that the goal names, then those that share its words.
func Places(ctx context.Context, s *index.Snapshot, goal, given string) (places []Place, err error) {
	nodes, err := candidates(ctx, s, goal, given)
	if err != nil {
		return nil, err
	}
	g := graph.New(s)
	for _, node := range nodes {
		name, starts := node.File.Path, []graph.Node{node}
		if node.IsFile() {
			starts = g.Inside(name)
		} else if outline, err := s.Outline(node.File); err != nil {
			return nil, err
		} else {
			name = target.Symbol(name, outline.Selector(node.Symbol))
		}
		if slices.ContainsFunc(places, func(p Place) bool { return p.Target == name }) {
			continue
		}
		impact, err := g.Impact(ctx, starts, impactDepth)
		if err != nil {
			return nil, err
		}
		if places = append(places, Place{name, impact.Risk, len(impact.Affected), len(impact.Tests)}); len(places) == mostPlaces {
			break
		}
	}
	return places, nil
}

func candidates(ctx context.Context, s *index.Snapshot, goal, given string) (nodes []graph.Node, err error) {
	var scope search.Scope
	if given != "" {
		switch place, err := target.Locate(ctx, s, given); {
		case err != nil:
			return nil, err
		case place.Kind == target.Folder:
			scope.Path = place.Path
		case s.File(place.Path) == nil:
		case place.Kind == target.Declaration:
			nodes = append(nodes, graph.Node{File: place.File, Symbol: place.Symbol})
		default:
			nodes = append(nodes, graph.Node{File: place.File, Symbol: facts.NoSymbol})
		}
	}
	written, words := goalWord().FindAllString(goal, -1), []string(nil)
	for _, word := range written {
		words = append(words, strings.Trim(word, "`("))
	}
	anchors := 0
	for i, word := range words {
		if f := s.File(word); f != nil {
			nodes = append(nodes, graph.Node{File: f, Symbol: facts.NoSymbol})
		} else if anchors < mostAnchors && (codeLike().MatchString(written[i]) || i > 0 && capitalised().MatchString(word)) {
			anchors++
			namesakes, err := seek(ctx, s, search.SymbolQuery{Query: word, Scope: scope}, mostNamesakes, search.Exact)
			if err != nil {
				return nil, err
			}
			slices.SortStableFunc(namesakes, func(a, b graph.Node) int { return fit(b, words) - fit(a, words) })
			nodes = append(nodes, namesakes[:min(2, len(namesakes))]...)
		}
	}
	if len(words) == 0 {
		return nodes, nil
	}
	similar, err := seek(ctx, s, search.SymbolQuery{Query: strings.Join(words, " "), Scope: scope}, 2*mostPlaces, search.ByWords)
	return append(nodes, similar...), err
}

func seek(ctx context.Context, s *index.Snapshot, query search.SymbolQuery, most int, worst search.Match) (nodes []graph.Node, err error) {
	hits, err := search.Symbols(ctx, s, query)
	for i := 0; err == nil && i < min(most, hits.Len()) && hits.At(i).Match <= worst; i++ {
		nodes = append(nodes, graph.Node{File: hits.At(i).File, Symbol: hits.At(i).Symbol})
	}
	return nodes, err
}

// fit tells namesakes apart: it counts the longer words that a symbol's path or
// owner holds, and is 0 outside a project's own source.
func fit(n graph.Node, words []string) (count int) {
	where := strings.ToLower(n.File.Path + " " + n.File.Roster().Owner(n.Symbol))
	for _, word := range words {
		if n.File.Role == index.Source && len(word) > 3 && strings.Contains(where, strings.ToLower(word)) {
			count++
		}
	}
	return count
}
