package etc

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/texkiln/texkiln/internal/browsertest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// webGLPage samples every texel of some square textures, and posts them as floats.
const webGLPage = `<script type="module">
const gl = document.createElement("canvas").getContext("webgl2"), edge = %d, textures = %s;
gl.getExtension("WEBGL_compressed_texture_etc");
gl.getExtension("EXT_color_buffer_float");
const program = gl.createProgram();
for (const [kind, text] of [
	[gl.VERTEX_SHADER, "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"],
	[gl.FRAGMENT_SHADER, "uniform highp sampler2D s; out highp vec4 c; void main() { c = texelFetch(s, ivec2(gl_FragCoord.xy), 0); }"],
]) {
	const shader = gl.createShader(kind);
	gl.shaderSource(shader, "#version 300 es\n" + text);
	gl.compileShader(shader);
	gl.attachShader(program, shader);
}
gl.linkProgram(program);
gl.useProgram(program);
const target = gl.createRenderbuffer();
gl.bindRenderbuffer(gl.RENDERBUFFER, target);
gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32F, edge, edge);
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
gl.viewport(0, 0, edge, edge);
const body = new Blob(textures.map(({GL, Blocks}) => {
	gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
	gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
	gl.compressedTexImage2D(gl.TEXTURE_2D, 0, GL, edge, edge, 0, Uint8Array.from(atob(Blocks), c => c.charCodeAt(0)));
	gl.drawArrays(gl.TRIANGLES, 0, 3);
	const texels = new Float32Array(4 * edge * edge);
	gl.readPixels(0, 0, edge, edge, gl.RGBA, gl.FLOAT, texels);
	return texels;
}));
fetch("/result", {method: "POST", body});
</script>`

// Chromium's decoder reads random blocks, which reach every mode, and those that we write.
func TestWebGLSamplesWhatWeDecode(t *testing.T) {
	const edge = 128
	type upload struct {
		GL     uint32
		Blocks []byte
	}
	var surfaces []texture.Surface
	var uploads []upload
	// ETC1 is a part of ETC2. Chromium adds 4 to a signed level, as the specification and Mesa do only to an unsigned one.
	for _, format := range []pixel.Format{pixel.ETC2RGB, pixel.ETC2RGBA1, pixel.ETC2RGBA, pixel.EACR11, pixel.EACRG11} {
		s := randomBlocks(format, edge, edge)
		copy(s.Pix, encoded(t, varied(format, edge, edge/4), format, Normal).Pix)
		surfaces, uploads = append(surfaces, s), append(uploads, upload{format.Info().GL, s.Pix})
	}
	list, err := json.Marshal(uploads)
	if err != nil {
		t.Fatal(err)
	}
	page := fstest.MapFS{"page.html": {Data: fmt.Appendf(nil, webGLPage, edge, list)}}
	samples := browsertest.Run(t, http.FileServerFS(page), "/page.html")
	if len(samples) != len(surfaces)*16*edge*edge {
		t.Fatalf("the page answers %.200q", samples)
	}
	for i, floats := range slices.Collect(slices.Chunk(samples, 16*edge*edge)) {
		format, want := surfaces[i].Format, decoded(t, surfaces[i])
		one, channels := 255.0, 4
		if Texels(format) != pixel.RGBA8 {
			one, channels = math.MaxUint16, format.ColorChannels()
		}
		eachTexel(want, func(x, y int) {
			for c := range channels {
				got := float64(math.Float32frombits(binary.LittleEndian.Uint32(floats[16*(y*edge+x)+4*c:])))
				// Chromium keeps EAC as half floats, which have 11 bits.
				if math.Abs(got-float64(at(want, x, y)[c])/one) > max(math.Abs(got)/1024, 1.0/8192) {
					t.Fatalf("texel %d,%d of the %v block %x samples as %v in channel %d, not as %v", x%4, y%4, format, wordsAt(surfaces[i], x, y), got*one, c, at(want, x, y))
				}
			}
		})
	}
}
