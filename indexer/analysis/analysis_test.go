package analysis

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestScan(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind       Kind
		text, want string
	}{
		{Word, "see sync_loop.go (GH#88), naïve!", "see sync loop go GH 88 naïve"},
		{Word, "cafe\u0301 ✔\ufe0f a\xffb", "cafe\u0301 a b"},
		{Word, "C, C# and (F#), C/C++ g++ C++17 C#.", "C C# and F# C C++ g++ C++ 17 C#"},
		{Word, "a+b a++b ++a++ a#b x#12 ## A ## B## 1++ c+++", "a b a b a a b x 12 A B 1 c"},
		{Compound, "clang++ count++; .NET (.net) example.net so.Net", "clang++ count++ .NET .net example.net so.Net"},
		{Part, "parseHTTPHeader sha256Sum", "parse HTTP Header sha256 Sum"},
		{Part, "URLs IDs Plain ALLCAPS", ""},
		{Part, `first\nsecond`, "second"},
		{Compound, "bd-a1.2, conn_pool.go. __init__ a__b", "bd-a1.2 conn_pool.go a__b"},
		{Compound, "end. Next a--b a/b dangling-", ""},
		{Flag, "-v `--dry-run` (--force)", "-v --dry-run --force"},
		{Flag, "well-known -1 a--b", ""},
		{Ref, "#1 GH#22 GH-333 o/r#4 https://github.com/o/r/pull/5 (https://github.com/o/r/issues/6)", "1 22 333 4 5 6"},
		{Ref, "#123456 &#39; #12ab #0 bd-7 https://example.com/issues/8", ""},
		{Char, "db连接ok", "连 接"},
		{Pair, "数据库 连", "数据 据库"},
		{Pair, "サーバ", "サー ーバ"},
	} {
		var got []string
		Scan(c.text, func(token Token) {
			if token.Kind == c.kind {
				got = append(got, c.text[token.Start:token.End])
			}
		})
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("kind %d in %q: got %q, want %q", c.kind, c.text, got, c.want)
		}
	}
}

func TestSpellingsShareATerm(t *testing.T) {
	t.Parallel()
	groups := []string{
		"migrate Migrating MIGRATIONS", "cafe Café cafe\u0301 ｃａｆｅ", "strasse Straße", "lodz Łódź", "file ﬁles", "istanbul İstanbul",
		"ошибка Ошибки ошибкой", "елка ёлка", "йод", "иод", "sha256", "sha256s", "ガ ｶﾞ カ\u3099", "カ", "한 \u1112\u1161\u11ab",
	}
	owners := map[string]string{}
	for _, group := range groups {
		words := strings.Fields(group)
		term := Term(words[0], Word)
		if other, taken := owners[term]; taken {
			t.Errorf("%q and %q share the term %q", group, other, term)
		}
		owners[term] = group
		for _, word := range words[1:] {
			if got := Term(word, Word); got != term {
				t.Errorf("Term(%q) = %q, want %q", word, got, term)
			}
		}
	}
}

func TestAMentionYieldsTheTermOfItsID(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"bd-a1", "SYRP-142", "my_app-x9.1.2", "Två-1", "my app-7"} {
		text := "(see " + id + ".)"
		found := false
		Scan(text, func(token Token) { found = found || Term(text[token.Start:token.End], token.Kind) == IDTerm(id) })
		if !found {
			t.Errorf("%q does not yield %q", text, IDTerm(id))
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{"see ShouldFlush in sync_loop.go (GH#88)", "--x 数据库ｶﾞ\u0301", `a\nB_`, "\xff-\xe4\xb8", strings.Repeat("é", 600)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var ends []int
		end := 0
		skip := func(to int) {
			if strings.ContainsFunc(text[end:to], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
				t.Errorf("%q of %q is in no word", text[end:to], text)
			}
		}
		Scan(text, func(token Token) {
			word := text[token.Start:token.End]
			if token.IsWord() {
				skip(token.Start)
				end = token.End
				ends = append(ends, token.End)
			}
			before, _ := slices.BinarySearch(ends, token.Start+1)
			if word == "" || !utf8.ValidString(word) || token.Pos != before || token.End > end {
				t.Errorf("in %q: %+v, after %d words", text, token, before)
			}
			if term := Term(word, token.Kind); len(term) > maxTerm {
				t.Errorf("the term of %q has %d bytes", word, len(term))
			}
		})
		skip(len(text))
	})
}

func TestAWordStartsWithTheRootOfItsTerm(t *testing.T) {
	starts := strings.Fields("d l t sk id gent ug ear on sing new happ hop cr by relat possib commun gener real fizz agr enjoy say inn succ")
	ends := strings.Fields("e y s ed ing ies ied ying eed ly ingly edly enci anci abli entli izer ization ational ation ator alism aliti " +
		"alli fulness ousli ousness iveness iviti biliti bli ogi fulli lessli li alize icate iciti ical ful ness ative ement ity ll")
	for _, start := range starts {
		for _, first := range append(ends, "") {
			for _, second := range ends {
				if word := start + first + second; !strings.HasPrefix(word, Root(Stem(word))) {
					t.Errorf("%s has the term %s", word, Stem(word))
				}
			}
		}
	}
}
