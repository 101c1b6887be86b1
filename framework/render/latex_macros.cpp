// Only TeX knows the size of the page, so it is TeX that turns a table or cuts it into pages. longtable would do the
// latter, but not in a class with two columns.
#include "render/latex.hpp"

namespace skewbench::render {

const std::string_view latex_preamble = R"tex(% Written by Skewbench. Needs \usepackage{booktabs,graphicx}.
% pdfLaTeX shows a character outside its fonts by its code point; XeLaTeX and LuaLaTeX set the character itself.
\providecommand{\skewbenchchar}[2]{\ifdefined\Umathcode#2\else{\footnotesize[U+#1]}\fi}
% \skewbenchtable{caption}{label}{notes}{head}{rows}{foot} sets a table in 8 pt, and shrinks it to 89% (7.1 pt) at most.
% If that is too wide it takes both columns, or else is turned. If it is too long it goes on, under the same number.
\begingroup\makeatletter
\@ifundefined{skb@box}{\newbox\skb@box \newdimen\skb@wide \newdimen\skb@high
  \newcount\skb@rows \newcount\skb@done \newcount\skb@take \newcount\skb@parts}{}
\gdef\skb@type{\linespread{1}\fontsize{8}{9.2}\selectfont}
\gdef\skb@end{\skb@end}
\gdef\skb@read{\@ifnextchar\skb@end\@gobble\skb@row}
\gdef\skb@row#1\\{\advance\skb@rows1 \@namedef{skb@\the\skb@rows}{#1\\}\skb@read}
\gdef\skb@after#1{\ifnum#1<\numexpr\skb@done+\skb@take\relax\expandafter\@firstofone\else\expandafter\@gobble\fi
  {\@nameuse{skb@\the\numexpr#1+1}\expandafter\skb@after\expandafter{\the\numexpr#1+1}}}
\gdef\skb@set{\sbox\skb@box{\skb@type\skb@head\skb@after\skb@done\skb@foot}}
\gdef\skb@cut{\advance\skb@parts1 \skb@take\numexpr\skb@rows-\skb@done+\skb@parts-1\relax \divide\skb@take\skb@parts
  \skb@set \ifdim.89\dimexpr\ht\skb@box+\dp\skb@box>\skb@high \ifnum\skb@take>1
    \expandafter\expandafter\expandafter\skb@cut\fi\fi}
\gdef\skb@pages#1{\skb@parts\numexpr(\skb@rows-\skb@done)/400\relax \skb@cut
  \begin{#1}[htbp]\centering\skb@turn{\begin{minipage}{\skb@wide}\centering
    \ifx\skb@label\empty \addtocounter{table}{-1}\def\theHtable{\thetable.\the\inputlineno.\the\skb@done}%
      \skb@caption{ (continued)}\else \skb@caption{}\label{\skb@label}\fi
    \smallskip\resizebox*{!}{\ifdim\totalheight>\skb@high\skb@high\else\totalheight\fi}{%
      \resizebox{\ifdim\width>\skb@wide\skb@wide\else\width\fi}{!}{\usebox\skb@box}}\par
    \ifnum\numexpr\skb@done+\skb@take=\skb@rows \skb@notes\fi
  \end{minipage}}\end{#1}%
  \ifx\@freelist\@empty\clearpage\fi \let\skb@label\empty \advance\skb@done\skb@take
  \ifnum\skb@done<\skb@rows \expandafter\skb@pages\else\expandafter\@gobble\fi{#1}}
\gdef\skewbenchtable#1#2#3#4#5#6{\par\begingroup
  \def\skb@caption##1{\caption{#1##1}}\def\skb@label{#2}\def\skb@head{#4}\def\skb@foot{#6}%
  \def\skb@notes{\smallskip\parbox{\skb@wide}{\skb@type#3\par}}%
  \skb@rows0 \skb@read#5\skb@end \skb@done0 \skb@take\skb@rows \skb@set
  \def\skb@float{{table}}\let\skb@turn\@firstofone \skb@wide\columnwidth \skb@high\textheight
  \ifdim.89\wd\skb@box>\skb@wide \def\skb@float{{table*}}\skb@wide\textwidth \fi
  \ifdim.89\wd\skb@box>\skb@wide \def\skb@turn{\rotatebox{90}}\skb@wide.99\textheight \skb@high\textwidth \fi
  \sbox\skb@box{\parbox{\skb@wide}{\linespread{1}\small Table 00: #1 (continued)\par\skb@notes}}%
  \advance\skb@high-\dimexpr\ht\skb@box+\dp\skb@box+24pt\relax \ifdim\skb@high<100pt \skb@high100pt \fi
  \expandafter\skb@pages\skb@float \endgroup}
\endgroup
)tex";

}  // namespace skewbench::render
