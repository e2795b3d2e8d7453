-- Prints the design's output in each cycle, as bench.sv does.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;
use std.textio.all;

entity bench is
end entity;

architecture sim of bench is
  signal clk    : std_logic := '0';
  signal rst    : std_logic := '1';
  signal draw   : unsigned(15 downto 0) := x"0001";
  signal result : std_logic_vector(255 downto 0);
begin
  design : entity work.Operators
    generic map (x"3c", true)
    port map (clk, rst, std_logic_vector(draw(7 downto 0)), std_logic_vector(draw(15 downto 8)), result);

  process begin
    for cycle in 1 to 500 loop
      wait for 1 ns;
      clk <= '1';
      wait for 1 ns;
      write(output, to_string(result) & LF);
      (clk, rst) <= std_logic_vector'("00");
      draw <= resize(draw * 141 + 12345, 16);
    end loop;
    wait;
  end process;
end architecture;
