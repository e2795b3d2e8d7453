package cli

import (
	"io"

	"github.com/spf13/cobra"

	"hwsim/cosim/regmap"
)

func registersCommand(flags *common) *cobra.Command {
	var header bool
	command := &cobra.Command{
		Use:     "registers",
		Short:   "Print the switch's register map, as a table or a C header",
		Example: "  hwsim registers\n  hwsim registers --header",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			text := regmap.Table()
			document := map[string]any{
				"registers": regmap.All, "bank_stride": regmap.BankStride, "index_stride": regmap.IndexStride,
			}
			if header {
				text = regmap.Header()
				document["header"] = text
			}
			return flags.print(document, func(to io.Writer) error {
				_, err := io.WriteString(to, text)
				return err
			})
		},
	}
	command.Flags().BoolVar(&header, "header", false, "print a C header")
	return command
}
