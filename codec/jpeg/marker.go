package jpeg

// A marker is the byte after 0xFF that starts a segment (T.81, table B.1).
type marker byte

const (
	tem   marker = 0x01
	sof0  marker = 0xC0 // baseline
	sof1  marker = 0xC1 // extended sequential
	sof2  marker = 0xC2 // progressive
	dht   marker = 0xC4
	rst0  marker = 0xD0
	soi   marker = 0xD8
	eoi   marker = 0xD9
	sos   marker = 0xDA
	dqt   marker = 0xDB
	dnl   marker = 0xDC
	dri   marker = 0xDD
	app0  marker = 0xE0
	app1  marker = 0xE1
	app2  marker = 0xE2
	app14 marker = 0xEE

	// endOfFile stands in for a marker. No real one has its value.
	endOfFile marker = 0xFF
)

func (m marker) restart() bool { return m&^7 == rst0 }

// standalone reports whether no length and no segment follow m.
func (m marker) standalone() bool { return m.restart() || m == soi || m == tem }

// unsupported names the coding processes that are not read, by the marker that gives them away.
var unsupported = [...]string{
	0xC3: "lossless",
	0xC5: "hierarchical", 0xC6: "hierarchical", 0xC7: "hierarchical lossless", 0xDE: "hierarchical",
	0xC9: "arithmetic-coded", 0xCA: "arithmetic-coded", 0xCB: "arithmetic-coded lossless",
	0xCD: "arithmetic-coded hierarchical", 0xCE: "arithmetic-coded hierarchical", 0xCF: "arithmetic-coded hierarchical lossless",
	0xF7: "JPEG-LS", endOfFile: "",
}
