package gltf

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

const basisExtension, webpExtension = "KHR_texture_basisu", "EXT_texture_webp"

// An Image says what became of one of a model's.
type Image struct {
	Name string
	// Left, if not empty, says why its bytes are as they were.
	Left   string
	Stored texture.Desc
	Report texkiln.Report
	// After is zero if it is only predicted.
	Before, After int
}

// A picture is an image on its way to the new model.
type picture struct {
	Image
	object
	bytes []byte
	view  int // that which held it, or -1
	use   use
	// mips says that a sampler reads its levels, and clamps that one does not repeat it.
	mips, clamps bool
}

// Settings say how images are converted. Each one's kind, size and levels are then fitted to its use.
type Settings struct {
	Options texkiln.Options
	File    codec.WriteOptions
	// Binary asks for a GLB.
	Binary bool
	// Predict only finds out what would become of each image.
	Predict bool
}

// Convert converts the images, and returns the function that writes the new model. It can be called once.
func (m *Model) Convert(ctx context.Context, s Settings) (images []Image, write func(io.Writer) error, err error) {
	if s.Options, err = forModels(s.Options); err != nil {
		return nil, nil, err
	}
	if len(m.others) > 0 && !s.Binary {
		return nil, nil, texture.Unsupportedf("it has chunks that only a .glb can keep")
	}
	buffers, err := m.loadBuffers()
	if err != nil {
		return nil, nil, err
	}
	pictures, err := m.loadPictures(buffers)
	if err == nil {
		err = work.Hold(ctx, 2*m.spent)
	}
	if err != nil {
		return nil, nil, err
	}
	textures := objects(m.root, "textures")
	m.findUses(textures, pictures)
	errs := make([]error, len(pictures))
	err = work.Each(work.Share(ctx, s.Options.Threads), s.Options.Threads, len(pictures), func(w *work.Worker, i int) error {
		errs[i] = pictures[i].convert(w.Context(), s)
		return nil
	})
	for i, p := range pictures {
		if images = append(images, p.Image); err == nil && errs[i] != nil {
			err = fmt.Errorf("%s: %w", p.Name, errs[i])
		}
	}
	if err != nil || s.Predict {
		return images, nil, err
	}
	m.replace(buffers, textures, pictures)
	return images, func(w io.Writer) error { return m.write(w, buffers.buffers, s.Binary) }, nil
}

// forModels refuses what the extension does not allow, and sets what it demands.
func forModels(o texkiln.Options) (texkiln.Options, error) {
	r := o.Recipe()
	switch {
	case r.Format.Valid() && !r.Format.IsBasis(), r.DXT5nm, r.Target != recipe.NoTarget && r.Target != recipe.Web:
		return o, fmt.Errorf("%w: a glTF model holds only etc1s and uastc, so its target is web", texkiln.ErrOptions)
	case r.Alpha == recipe.Premultiply, r.Tag > recipe.TagAuto, r.OutputCurve != recipe.CurveAuto, r.HeightMap != nil:
		return o, fmt.Errorf("%w: a glTF model's materials settle its images' alpha, tags and curves", texkiln.ErrOptions)
	}
	o.Target, o.For, o.Tag, o.WholeBlocks, o.Progress = recipe.Web, "ktx2", recipe.TagAuto, true, nil
	return o, nil
}

func (m *Model) loadPictures(buffers *store) (pictures []*picture, err error) {
	for i, o := range objects(m.root, "images") {
		p := &picture{object: o, view: -1, Image: Image{Name: fmt.Sprintf("image %d", i)}}
		uri, hasURI := get[string](o, "uri")
		if name := field[string](o, "name"); name != "" {
			p.Name += fmt.Sprintf(" (%.80s)", name)
		} else if hasURI && !isData(uri) {
			p.Name += fmt.Sprintf(" (%.80s)", uri)
		}
		if view, ok := index(o, "bufferView", len(buffers.views)); ok && !hasURI {
			p.view = view
			p.bytes, err = buffers.bytesOf(view)
		} else if hasURI {
			p.bytes, err = m.fetch(uri, 0)
		} else {
			err = texture.Invalidf("it has neither a URI nor a view of a buffer")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
		p.Before, p.After, pictures = len(p.bytes), len(p.bytes), append(pictures, p)
	}
	return pictures, nil
}

// sourceOf returns a texture's image, unless it also has another for clients that can use that.
func sourceOf(t object, images int) (int, bool) {
	extensions := field[object](t, "extensions")
	if t["source"] == nil && len(extensions) == 1 {
		return index(field[object](extensions, webpExtension), "source", images)
	}
	for name := range extensions {
		if field[object](extensions, name)["source"] != nil {
			return 0, false
		}
	}
	return index(t, "source", images)
}

func (m *Model) findUses(textures []object, pictures []*picture) {
	const nearest, linear, repeat = 9728, 9729, 10497
	samplers := objects(m.root, "samplers")
	for i, use := range textureUses(objects(m.root, "materials"), len(textures)) {
		at, alone := sourceOf(textures[i], len(pictures))
		if !alone {
			leaveSources(textures[i], pictures)
			continue
		}
		var sampler object
		if s, has := index(textures[i], "sampler", len(samplers)); has {
			sampler = samplers[s]
		}
		clamps := func(key string) bool {
			wrap, given := number(sampler, key)
			return given && wrap != repeat
		}
		p := pictures[at]
		filter, _ := number(sampler, "minFilter")
		p.use, p.mips, p.clamps = p.use|use, p.mips || filter != nearest && filter != linear, p.clamps || clamps("wrapS") || clamps("wrapT")
	}
}

// leaveSources leaves each image of a texture that offers a choice of them, or is compressed already.
func leaveSources(t object, pictures []*picture) {
	extensions := field[object](t, "extensions")
	holders := []object{t}
	for name := range extensions {
		holders = append(holders, field[object](extensions, name))
	}
	for _, holder := range holders {
		if at, ok := index(holder, "source", len(pictures)); ok {
			pictures[at].Left = "its texture has an extension's image already"
		}
	}
}

// bare is an image as glTF takes it: with no profile, orientation or name (section 3.8.3).
type bare struct{ *codec.Reader }

func (b bare) Notes() texture.Notes {
	return texture.Notes{Origin: texture.PictureFile, Quirks: b.Forgiven()}
}

func (p *picture) convert(ctx context.Context, s Settings) error {
	kind, whyNot := p.use.kind()
	if p.Left != "" || whyNot != "" {
		p.Left = cmp.Or(p.Left, whyNot)
		return nil
	}
	o := s.Options
	o.Kind, o.SeparateAlpha = kind, o.SeparateAlpha || p.use&dataInAlpha != 0
	o.Report = func(r texkiln.Report) {
		r.KindReason = "its slot in a material"
		p.Report = r
	}
	if kind != recipe.NormalMap {
		o.FlipGreen, o.RebuildZ = false, false
	}
	if kind != recipe.Color { // the target would leave deep data uncompressed
		o.Format = cmp.Or(o.Format, pixel.UASTC)
	}
	if !p.mips {
		o.MipLevels = 1
	}
	if !p.clamps {
		o.Edge = cmp.Or(o.Edge, recipe.Wrap)
	}
	r, err := codec.NewReaderContext(ctx, io.NewSectionReader(bytes.NewReader(p.bytes), 0, int64(len(p.bytes))), texture.ReadOptions{Limits: o.Limits, Threads: o.Threads})
	if err != nil {
		return err
	}
	defer r.Close()
	desc := r.Describe()
	if desc.Shape != texture.Flat || desc.Items > 1 || desc.Format.IsFloat() {
		p.Left = fmt.Sprintf("it is %v, and Basis Universal in glTF holds one plain picture", desc)
		return nil
	}
	if desc.IsPremultiplied() {
		o.Alpha = recipe.Unpremultiply
	}
	if p.use&(coverage|dataInAlpha) == 0 && desc.Format.HasAlpha() {
		o.Swizzle = cmp.Or(o.Swizzle, "rgb1")
	}
	if s.Predict {
		p.After = 0
		p.Stored, err = texkiln.Predict(ctx, bare{r}, o)
		return err
	}
	var file bytes.Buffer
	p.Stored, err = texkiln.ConvertTo(ctx, &file, bare{r}, o, s.File)
	p.bytes, p.After = file.Bytes(), file.Len()
	return err
}

// replace puts the new images where the old ones were, and those from other files into a buffer too.
func (m *Model) replace(buffers *store, textures []object, pictures []*picture) {
	freed := map[int]bool{}
	for _, p := range pictures {
		if p.view >= 0 {
			freed[p.view] = true
		}
	}
	for _, p := range pictures {
		if p.Left != "" {
			delete(freed, p.view)
		}
	}
	buffers.free(freed)
	images := make([]object, len(pictures))
	for i, p := range pictures {
		switch images[i] = p.object; {
		case p.Left == "":
			set(p.object, "mimeType", "image/ktx2")
		case p.view >= 0:
			continue
		case p.object["mimeType"] == nil:
			set(p.object, "mimeType", mimeType(p.bytes))
		}
		if !freed[p.view] {
			p.view = -1
		}
		delete(freed, p.view) // another image that shared the view needs a new one
		delete(p.object, "uri")
		set(p.object, "bufferView", buffers.put(p.view, p.bytes))
	}
	if len(images) > 0 {
		set(m.root, "images", images)
		set(m.root, "bufferViews", buffers.views)
	}
	m.repoint(textures, pictures)
}

// repoint makes the textures name their new images through the extension.
func (m *Model) repoint(textures []object, pictures []*picture) {
	changed, usesWebP := false, false
	for _, t := range textures {
		extensions := object{}
		maps.Copy(extensions, field[object](t, "extensions"))
		if at, alone := sourceOf(t, len(pictures)); alone && pictures[at].Left == "" {
			delete(t, "source")
			delete(extensions, webpExtension)
			set(extensions, basisExtension, object{"source": marshal(at)})
			set(t, "extensions", extensions)
			changed = true
		}
		usesWebP = usesWebP || extensions[webpExtension] != nil
	}
	if !changed {
		return
	}
	set(m.root, "textures", textures)
	for _, key := range [...]string{"extensionsUsed", "extensionsRequired"} {
		if list(m.root, key, basisExtension, true); !usesWebP {
			list(m.root, key, webpExtension, false)
		}
	}
}

// mimeType is needed of an image in a buffer.
func mimeType(data []byte) string {
	if bytes.Contains(data[:min(len(data), 12)], []byte("ftypavif")) {
		return "image/avif"
	}
	r, err := codec.NewReader(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), texture.ReadOptions{})
	if err != nil {
		return "application/octet-stream"
	}
	defer r.Close()
	if r.Type() == codec.DDS {
		return "image/vnd-ms.dds"
	}
	return "image/" + strings.ToLower(r.Type().String())
}
