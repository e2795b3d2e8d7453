// Included in a module that has the parameters Lanes and ClassStarts.
/* verilator lint_off VARHIDDEN */  // a module and its parent may both include it

function automatic int class_of(input int which_lane);
  class_of = 0;
  for (int l = 1; l < Lanes; l++) if (l <= which_lane) class_of += (ClassStarts >> l) & 1;
endfunction

function automatic int lanes_before(input int which_class);
  int begun;
  begun        = 0;
  lanes_before = 0;
  for (int l = 0; l < Lanes; l++) begin
    begun += ((ClassStarts | 1) >> l) & 1;
    if (begun <= which_class) lanes_before = l + 1;
  end
endfunction

// The lane above in the same class, or the same lane at the top.
function automatic int stepped(input int which_lane);
  stepped = which_lane + 1 < Lanes && ((ClassStarts >> (which_lane + 1)) & 1) == 0
          ? which_lane + 1 : which_lane;
endfunction
/* verilator lint_on VARHIDDEN */
