package render

import "testing"

func TestWrapKeepsTheIndent(t *testing.T) {
	t.Parallel()
	sameText(t, Wrap(`blocked: s-api waits for s-db, s-law and s-rfc
    A paragraph keeps its edge, however long it is.
      - A bullet hangs from its dash, as ever.
    12. So does an item with a number before it.
    s-db [open · P2 · task] An entry is set in
    2 │ ├ s-db [open · P2 · task] Trunks go on
    2 │ └ s-db [open · P2 · task] Or they end
      to break it: bd dep remove s-web s-ios-app
      $ bd close s-web --reason 'It was done'
    bd sync, in prose, is no command to paste.
`, 40), `blocked: s-api waits for s-db, s-law and
    s-rfc
    A paragraph keeps its edge, however
    long it is.
      - A bullet hangs from its dash, as
        ever.
    12. So does an item with a number
        before it.
    s-db [open · P2 · task] An entry is
      set in
    2 │ ├ s-db [open · P2 · task] Trunks
      │ │   go on
    2 │ └ s-db [open · P2 · task] Or
      │     they end
      to break it: bd dep remove s-web s-ios-app
      $ bd close s-web --reason 'It was done'
    bd sync, in prose, is no command to
    paste.
`)
}
