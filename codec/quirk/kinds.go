package quirk

// The kinds of quirk. The table below says what each is.
const (
	// Of any kind of file.

	NoEnding Kind = iota
	Animation

	// Of BMP.

	SkippedTexels
	AbsentPalette

	// Of DDS.

	HeaderSizes
	HeaderFlags
	UnflaggedFourCC
	UnflaggedMasks
	UnflaggedDepth
	HalfFlaggedCube
	CubeInOneHeader
	FacesAsArraySize
	ZeroArraySize
	NoDimension
	WrongBitCount
	PillowLuminance
	LuminanceMasks
	PaddedRows
	SurplusLevels
	MissingLevels
	PartialTails
	Typeless
	BorrowedFormat
	MovedChannels
	GIMPColours
	GIMPBC5

	// Of HDR.

	OtherSignature
	UnusableExposure
	XYZ
	OldRuns

	// Of JPEG.

	NoEOI
	BytesBetweenSegments
	BytesAfterBlocks
	PartialProgression
	NoHuffmanTables

	// Of KTX2, KTX and PVR.

	NoDescriptor
	DecodedBlocks
	PremultipliedAsStored

	// Of .basis files.

	UnlikeImages

	// Of OpenEXR.

	OtherLayers
	DataWindow

	// Of PNG.

	NoIEND
	BytesAfterIEND
	DamagedOptionalChunk
	ChunksBetweenData
	SurplusRows
	BytesAfterDeflate
	NoAdler
	LateTransparency
	UnfitTransparency
	NeedlessTransparency
	CgBI

	// Of PNM and PFM.

	CRLF
	TextMode

	// Of TGA.

	UnusedMapFields
	PacketsCrossRows
	PacketPastEnd
	UndeclaredAlpha
	ZeroAlpha
	ZeroDeclaredAlpha

	// Of TIFF and PSD.

	CMYK
	UnnamedAlpha
	ChannelsAfterAlpha
	MorePages

	kindCount
)

// table gives each kind the format of its text, and says whether it is doubtful.
var table = [kindCount]struct {
	text     string
	doubtful bool
}{
	NoEnding:     {text: "compressed data lacks its ending, so damage in it may have gone unnoticed", doubtful: true},
	UnlikeImages: {text: "only the first of %d pictures is read, since they differ in size or levels", doubtful: true},
	Animation:    {text: "only the first picture of an animation is read", doubtful: true},

	SkippedTexels: {text: "the run-length coding leaves out some texels, which are read as zero", doubtful: true},
	AbsentPalette: {text: "the header counts %d colours, which the file has no room for", doubtful: true},

	HeaderSizes:      {text: "the header's size fields are %d and %d, not 124 and 32"},
	HeaderFlags:      {text: "the header lacks some of the flags that mark its fields as valid"},
	UnflaggedFourCC:  {text: "the FourCC is not flagged"},
	UnflaggedMasks:   {text: "the pixel format's flags are missing, so its masks decide"},
	UnflaggedDepth:   {text: "the volume's depth is not flagged"},
	HalfFlaggedCube:  {text: "the cube is only half flagged, but all six faces are there"},
	CubeInOneHeader:  {text: "only one of the two headers marks a cube"},
	FacesAsArraySize: {text: "the DX10 array size counts faces, not cubes"},
	ZeroArraySize:    {text: "the DX10 array size is zero"},
	NoDimension:      {text: "the DX10 resource dimension is %d, so the legacy header decides"},
	WrongBitCount:    {text: "the bit count is %d, so the masks decide"},
	PillowLuminance:  {text: "luminance has the bit count of RGB, as Pillow 9 writes it"},
	LuminanceMasks:   {text: "the luminance masks do not fit the texel, so the usual ones are used"},
	PaddedRows:       {text: "rows are padded to four bytes"},
	SurplusLevels:    {text: "the header claims %d levels, but %d reach one texel"},
	MissingLevels:    {text: "the header claims %d levels, but the file ends after %d; any others have to be made anew", doubtful: true},
	PartialTails:     {text: "levels under 4x4 were not stored whole, and are taken from the level above", doubtful: true},
	Typeless:         {text: "the format is TYPELESS, and is read as %v", doubtful: true},
	BorrowedFormat:   {text: "%s is read as %v"},
	MovedChannels:    {text: "the FourCC %s is BC3 with moved channels, which are decoded and put back"},
	GIMPColours:      {text: "GIMP stored the colours as %s, which is decoded"},
	GIMPBC5:          {text: "this version of GIMP wrote BC5 with red and green exchanged, and they are read as a GPU reads them", doubtful: true},

	OtherSignature:   {text: "the signature is %+.16q, not \"#?RADIANCE\""},
	UnusableExposure: {text: "an EXPOSURE that is not a usable number is ignored", doubtful: true},
	XYZ:              {text: "the colours are CIE XYZ, and are converted to RGB"},
	OldRuns:          {text: "rows use the run-length coding from before 1991"},

	NoEOI:                {text: "the EOI marker is missing"},
	BytesBetweenSegments: {text: "bytes between segments were ignored"},
	BytesAfterBlocks:     {text: "bytes after the last block of a scan or restart interval were ignored, and may be a sign of damage", doubtful: true},
	PartialProgression:   {text: "the scans leave out some of the detail", doubtful: true},
	NoHuffmanTables:      {text: "the standard Huffman tables stand in for missing ones, as in Motion JPEG"},

	NoDescriptor:          {text: "the data format descriptor is missing"},
	PremultipliedAsStored: {text: "version 1 of texkiln's files has sRGB colour premultiplied as stored, and not in linear light"},
	DecodedBlocks:         {text: "the %v blocks are decoded, to apply the file's orientation, swizzle or lack of alpha"},

	OtherLayers: {text: "only the layer %q is read, of %s"},
	DataWindow:  {text: "the data is %dx%d at %v, and is cut or padded to the display window"},

	NoIEND:               {text: "the IEND chunk is missing"},
	BytesAfterIEND:       {text: "bytes after IEND were ignored"},
	DamagedOptionalChunk: {text: "an optional chunk with a bad CRC was ignored"},
	ChunksBetweenData:    {text: "other chunks lie between the IDAT chunks"},
	SurplusRows:          {text: "image data after the last row was ignored"},
	BytesAfterDeflate:    {text: "bytes after the compressed data were ignored"},
	NoAdler:              {text: "the image data has every row but no Adler-32 checksum"},
	LateTransparency:     {text: "a tRNS chunk after the image data was ignored", doubtful: true},
	UnfitTransparency:    {text: "a tRNS chunk that does not fit the colour type was ignored", doubtful: true},
	NeedlessTransparency: {text: "a tRNS chunk beside an alpha channel was ignored"},
	CgBI:                 {text: "the file is in Apple's CgBI variant"},

	CRLF:     {text: "the header ends with CR LF"},
	TextMode: {text: "the file was written in text mode, so the CR before each LF is dropped"},

	UnusedMapFields:   {text: "the header describes a colour map, but says that there is none"},
	PacketsCrossRows:  {text: "run-length packets cross the ends of rows"},
	PacketPastEnd:     {text: "the last run-length packet goes past the picture, which may be a sign of damage", doubtful: true},
	UndeclaredAlpha:   {text: "the header declares no alpha bits, but the alpha that is there is kept"},
	ZeroAlpha:         {text: "alpha is zero everywhere, so the picture is taken as opaque"},
	ZeroDeclaredAlpha: {text: "the header declares alpha, but it is zero everywhere, so the picture is taken as opaque", doubtful: true},

	CMYK:               {text: "the colours are CMYK, and are turned into RGB as if the inks were ideal"},
	UnnamedAlpha:       {text: "an extra channel of no stated meaning is taken as alpha"},
	ChannelsAfterAlpha: {text: "the channels after alpha are left out", doubtful: true},
	MorePages:          {text: "only the first of several pages is read", doubtful: true},
}
