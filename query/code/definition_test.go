package code

import (
	"slices"
	"strings"
	"testing"

	"bd-explore/indexer/blame"
)

func TestWhereANameIsDefined(t *testing.T) {
	const (
		python = "import cool\n\ndef cool_slowly():\n    cool()\n\ndef cool(\n    rate,\n):\n    pass\n\n@dataclass\nclass Kiln:\n    def fire(self):\n        pass\n\n    def vent(self):\n        pass\n"
		golang = "package kiln\n\nvar hot = Fire(1)\n\n// Fire heats.\nfunc (k *Kiln) Fire(n int) {\n\tn++\n}\n\n// Kiln is one.\ntype Kiln struct {\n}\n"
		c      = "int ramp(void);\n\nstatic int\nramp(void)\n{\n#if FAST\n\treturn 2;\n#endif\n}\n"
		rust   = "impl Kiln {\n    pub(crate) async fn fire<T>(&self) {\n        self.vent();\n    }\n}\n"
		script = "export const vent = () => {\n  fire()\n}\nclass Kiln {\n  async fire(n) {\n    vent()\n  }\n}\n"
	)
	for _, test := range []struct {
		text, name  string
		first, last int
	}{
		{python, "cool", 6, 9}, {python, "cool_slowly", 3, 4}, {python, "Kiln", 12, 17}, {python, "fire", 13, 14},
		{python, "slow", 3, 4}, {python, "^class", 12, 17}, {python, "glaze", 1, 0}, {python, "(", 1, 0},
		{golang, "Fire", 6, 8}, {golang, "Kiln", 11, 12},
		{c, "ramp", 4, 9},
		{rust, "fire", 2, 4},
		{script, "vent", 1, 3}, {script, "fire", 5, 7},
	} {
		got := definition(slices.Collect(strings.Lines(test.text)), test.name)
		if want := (blame.Lines{First: test.first, Last: test.last}); got != want {
			t.Errorf("%s: got %v, want %v, in\n%s", test.name, got, want, test.text)
		}
	}
}
