"""A Bazel rule that converts each picture with texkiln. docs/build.md shows its use."""

def _textures_impl(ctx):
    outputs = []
    for source in ctx.files.srcs:
        stem = source.owner.name.removesuffix("." + source.extension)
        output = ctx.actions.declare_file("%s/%s.%s" % (ctx.label.name, stem, ctx.attr.type))
        ctx.actions.run(
            executable = ctx.executable.texkiln,
            arguments = ["convert", source.path, "-o", output.path, "--force", "--quiet"] + ctx.attr.flags,
            inputs = [source],
            outputs = [output],
            mnemonic = "Texkiln",
        )
        outputs.append(output)
    return [DefaultInfo(files = depset(outputs))]

textures = rule(
    implementation = _textures_impl,
    attrs = {
        "srcs": attr.label_list(allow_files = True),
        "flags": attr.string_list(),
        "type": attr.string(default = "dds"),
        "texkiln": attr.label(default = "//:tools/texkiln", allow_single_file = True, executable = True, cfg = "exec"),
    },
)
