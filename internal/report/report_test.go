package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/texkiln/texkiln/internal/browsertest"
)

// driver uses the report as a person would, and posts what it shows.
const driver = `<!doctype html><iframe src="report.html" width="1200" height="800"></iframe><script>
onload = async () => {
  const page = frames[0].document, seen = {};
  const names = () => [...page.querySelectorAll(".name")].map(name => name.textContent);
  const pick = (id, value) => { page.getElementById(id).value = value; page.getElementById(id).dispatchEvent(new Event("input", {bubbles: true})); };
  try {
    seen.heading = [page.querySelector("h1").textContent, page.getElementById("summary").textContent.split(":")[0]];
    seen.first = names().slice(0, 3);
    seen.cells = [...page.querySelectorAll("tbody tr")[1].querySelectorAll("div")].map(div => div.textContent);
    await Promise.all([...page.images].map(image => image.decode()));
    seen.shown = [names().length, page.images.length, page.images[0].naturalWidth, page.scripts.length].map(String);
    seen.requests = frames[0].performance.getEntriesByType("resource").map(entry => entry.name).filter(name => !name.startsWith("data:"));
    page.getElementById("next").click();
    seen.next = names().slice(0, 1);
    pick("order", "largest");
    seen.largest = names().slice(0, 1);
    pick("find", "T4321 bc7");
    seen.found = names();
    pick("find", "");
    pick("show", "trouble");
    seen.trouble = names();
  } catch (error) {
    seen.error = [String(error)];
  }
  fetch("/result", {method: "POST", body: JSON.stringify(seen)});
};
</script>`

func TestThePageInChromium(t *testing.T) {
	var thumbnail bytes.Buffer
	if err := jpeg.Encode(&thumbnail, image.NewGray(image.Rect(0, 0, 96, 96)), nil); err != nil {
		t.Fatal(err)
	}
	const markup = "</script><!--<script>document.title=1</script><img src=x onerror=alert(1)> &amp; {{data}}\u2028\"'"
	rows := make([]Row, 5000)
	for i := range rows {
		name := fmt.Sprint("t", i)
		rows[i] = Row{
			Input: name + ".png", Output: name, Result: "BC7", Kind: "color", KindReason: "the default",
			InputBytes: 10, OutputBytes: int64(i), CompressedBytes: int64(i), PSNR: new(80 - float64(i)/100), Thumbnail: thumbnail.Bytes(),
		}
	}
	rows[0] = Row{Output: "broken", Error: markup}
	rows[1].Output, rows[1].Warnings, rows[1].PSNR = markup, []string{markup}, new(12.34)

	dir := t.TempDir()
	if err := cmp.Or(Write(t.Context(), filepath.Join(dir, "report.html"), markup, rows, false), os.WriteFile(filepath.Join(dir, "driver.html"), []byte(driver), 0o666)); err != nil {
		t.Fatal(err)
	}
	var got map[string][]string
	if err := json.Unmarshal(browsertest.Run(t, http.FileServer(http.Dir(dir)), "/driver.html"), &got); err != nil {
		t.Fatal(err)
	}
	want := map[string][]string{
		"heading":  {"Textures of " + markup, "5000 textures"},
		"first":    {"broken", markup, "t4999"},
		"cells":    {markup, "from t1.png", markup, "color", "the default", "BC7", "1 B", "1 B compressed", "from 10 B", "12.3"},
		"shown":    {"100", "99", "96", "2"},
		"requests": {},
		"next":     {"t4901"},
		"largest":  {"t4999"},
		"found":    {"t4321"},
		"trouble":  {markup, "broken"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the page shows\n%q, want\n%q", got, want)
	}
}
