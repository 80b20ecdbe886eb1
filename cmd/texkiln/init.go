package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln/internal/project"
)

func initCommand(con *console) *cobra.Command {
	out := output{path: project.Name}
	cmd := &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Look at a folder of art, and write a first " + project.Name + " for it",
		Example: `  texkiln init art
  texkiln build`,
		Args: takes(0, 1, "the folder of the art"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := out.vacant(); err != nil {
				return err
			}
			text, pictures, err := project.First(cmd.Context(), strings.Join(args, ""))
			if err == nil {
				err = out.writeBytes(cmd.Context(), con, []byte(text))
			}
			if err == nil {
				con.resultf("wrote %s for %s; read it, and then run 'texkiln build'", project.Name, count(pictures, "picture"))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&out.force, "force", false, "replace a "+project.Name+" that exists")
	return cmd
}
