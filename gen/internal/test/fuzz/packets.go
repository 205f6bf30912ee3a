package fuzz

import "strings"

// packetWalk is a loop that a group or a sub-group steers by its votes, with a private stack. The stack is mostly the same
// in all its items, so that the compiler shares it. A and C differ by item, and go through the branches in several ways.
func (g *generator) packetWalk() *node {
	t := g.numberType()
	names := map[string]string{"S": g.name("v"), "P": g.name("v"), "K": g.name("j"), "C": g.name("v"), "Q": g.name("v")}
	names["G"] = pick(g, "it.Group()", "it.SubGroup()", "it.SubGroup()")
	names["V"] = pick(g, "esimd.Any", "esimd.All", "!esimd.Any")
	update := func() string {
		return pick(g, "", "@ += $x", "C = $x", "@, C = C, @", "C = @", "@ += $T(S[P&3])", "if n%3 == 0 {\n@ = C + $x\n}",
			"if V(G, $b) {\nC += @\n} else {\n@ = $x\n}", "@ += $T(S[it.LocalID().X&3])")
	}
	names["B"] = pick(g, "$b", "$b", "("+g.newSlice("int32", 0, 17)+"[it.LocalID().X/16] > 0)", "(it.GlobalID().X < n/2 && $b)")
	pushed := pick(g, "K", "K + Q", "esimd.Broadcast(G, K+it.LocalID().X, G.Size()/2)", "esimd.Reduce(G, K+it.LocalID().X&1, esimd.Max)")
	lines := []string{
		"var S [4]int", "@, C := $T($x), $T($x)", "P, Q := 0, 1", "for K := 0; K < 9; K++ {", update(),
		"if V(G, B != (K%2 == Q&1)) {", update(), "S[P&3] += " + pushed, "P++", update(), pick(g, "", "continue"),
		"} else if P > 0 {", update(), "P--", "Q = S[P&3]", update(), "}",
		"if Q == 4 {", update(), "break", "}", update(), "}",
		pick(g, "", "", "if $b {\nS[n&3]++\n}"), "@ += C + $T(S[n&3]+P+Q)",
	}
	walk := strings.Join(lines, "\n")
	if strings.Contains(walk, "S[n&3]++") { // each item then has a stack of its own, which may steer nothing
		walk = strings.Replace(walk, "Q = S[P&3]", "Q = P + K", 1)
	}
	return g.receive(t, substitute(walk, names))
}
