-- Each kind of gate that GHDL's synthesis makes, with a result of its own.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity Operators is
  generic (Mask : std_logic_vector(7 downto 0); Inverts : boolean := false);
  port (
    Clk, Rst : in  std_logic;
    input    : in  std_logic_vector(7 downto 0);
    Logic    : in  std_logic_vector(7 downto 0);
    output   : out std_logic_vector(255 downto 0)
  );
end entity;

architecture rtl of Operators is
  type bytes is array (natural range <>) of std_logic_vector(7 downto 0);
  type state is (idle, busy, done);
  constant rom    : bytes(0 to 3) := (x"01", x"22", x"33", x"44");
  signal ram      : bytes(0 to 3) := (others => x"5a");
  signal result   : bytes(0 to 26);
  signal reg      : unsigned(7 downto 0) := x"07";
  signal priority : state;
  signal a, b     : signed(7 downto 0);
  signal low      : natural range 0 to 7;
  signal half     : natural range 0 to 1;
begin
  a    <= signed(input);
  b    <= signed(Logic(7 downto 1) & '1');
  low  <= to_integer(unsigned(Logic(2 downto 0)));
  half <= low / 4;

  result(0)  <= std_logic_vector(a / b);
  result(1)  <= std_logic_vector(a mod b);
  result(2)  <= std_logic_vector(a rem b);
  result(3)  <= std_logic_vector(unsigned(a) mod unsigned(b));
  result(4)  <= std_logic_vector(abs a);
  result(5)  <= std_logic_vector(minimum(a, b));
  result(6)  <= std_logic_vector(maximum(unsigned(a), unsigned(b)));
  result(7)  <= std_logic_vector(shift_right(a, low));
  result(8)  <= std_logic_vector(rotate_left(unsigned(a), low));
  result(9)  <= std_logic_vector(resize(a(3 downto 0) * b(2 downto 0), 8));
  result(10) <= (input nand Mask) when Inverts else input;
  result(11) <= rom(low mod 4);
  result(12) <= std_logic_vector(a / 3);
  result(13) <= std_logic_vector(to_signed((to_integer(a) - 5) mod 7, 8));
  result(14) <= (0 => or input, 1 => xor input, 2 => input(low), others => '0');
  result(15) <= std_logic_vector(reg);
  result(16) <= x"01" when a < b else x"02" when a >= -3 else x"03";
  result(17) <= std_logic_vector(to_unsigned(state'pos(priority), 8));
  result(18) <= "0000" & input(4 * half + 3 downto 4 * half);
  result(19) <= std_logic_vector(resize(a(0 downto 0), 8));
  result(20) <= std_logic_vector(shift_right(b, 2));
  with low select result(21) <= input when 0, Mask when 1 | 2, Logic when others;
  with low select result(22) <= input when 0, x"c3" when others;
  with low select result(23) <= input when 0, x"00" when others;
  with low select result(24) <= input when 0, std_logic_vector(reg) when others;

  process (all) begin
    result(25)      <= x"00";
    result(25)(low) <= '1';
  end process;

  process (Clk) begin
    if rising_edge(Clk) then
      ram(low mod 4) <= input;
      result(26)     <= ram(low / 2);
      reg            <= reg + unsigned(input);
    end if;
  end process;

  process (Clk, Rst) begin
    if Rst = '1' then
      priority <= idle;
    elsif rising_edge(Clk) then
      case priority is
        when idle   => priority <= busy;
        when busy   => if input(0) = '1' then priority <= done; end if;
        when others => priority <= idle;
      end case;
    end if;
  end process;

  parts : for i in result'range generate
    output(8 * i + 7 downto 8 * i) <= result(i);
  end generate;
  output(255 downto 216) <= x"123456789a" when input(0) = '1' else x"fedcba9876";
end architecture;
