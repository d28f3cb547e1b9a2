import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
import{a as F,b as k,c as v,d as y}from"./chunk-U2YG2RTW.js";import{D as b,N as j,c as f,d as w,e as T,f as d,h as R,p as g}from"./chunk-T7F4UJPO.js";import{b as x,e as S}from"./chunk-K6MGKOPA.js";import{a as D}from"./chunk-5FJM4SYH.js";import{e as h}from"./chunk-5MTHRFXQ.js";var p=h(F(),1),B=h(D(),1);var I=64e3,_=[R,{suites:30,cases:10,items:20,chars:400},{suites:30,cases:5,items:12,chars:240},{suites:30,cases:2,items:8,chars:180},{suites:20,cases:0,items:8,chars:180},{suites:5,cases:0,items:6,chars:120}],H={suites:1,cases:0,items:3,chars:90};function A(e,{pageUrl:t}={}){for(let n of _){let s=U(y(e,n,t));if(s)return s}return`${C(y(e,H,t))}
`}function U(e){let t="";for(let n of e)if(t+=`${t&&`
`}${L(n)}
`,t.length>I)return;return t}function C(e){return e.map(L).join(`

`)}function L(e){switch(e.kind){case"heading":return`### ${c(e.line)}`;case"paragraph":return e.lines.map(c).join(`  
`);case"smallPrint":return e.lines.map(t=>`<sub>${c(t)}</sub>`).join(`  
`);case"quote":return`> ${c(e.line)}`;case"list":return e.items.map(t=>`- ${c(t)}`).join(`
`);case"table":return[e.header,e.header.map(()=>":--"),...e.rows.map(t=>t.map(c))].map(t=>`| ${t.join(" | ")} |`).join(`
`);case"code":return T(e.text,e.language);case"fold":return`<details${e.open?" open":""}><summary>${e.title}</summary>

${C(e.blocks)}

</details>`}}function c(e){let t=[];for(let n of e)typeof n=="string"&&typeof t.at(-1)=="string"?t.push(`${t.pop()}${n}`):t.push(n);return t.map(J).join("")}var N={pass:"\u2705",fail:"\u274C",warn:"\u26A0\uFE0F",error:"\u{1F6D1}",accepted:"\u2611\uFE0F"};function J(e){if(typeof e=="string")return f(e);if("mark"in e)return N[e.mark];if("url"in e)return`[${e.text}](${e.url.replace(/[\s<>\\]/g,encodeURIComponent).replaceAll("(","%28").replaceAll(")","%29")})`;if(e.style==="code")return w(e.text);if(e.style==="label")return`**${e.text}**`;let t=e.style==="removed"?"del":"ins";return`<${t}>${f(e.text)}</${t}>`}var P=2e3;function*E(e){let t=e.suites.map(r=>({name:r.name,tests:K(r)})),s={name:"verdict",outcome:{pass:"passed",fail:"failure",error:"error"}[e.verdict],message:j(e)};t.unshift({name:"prompt-evals",tests:[s,...e.problems.map(G)]}),yield`<?xml version="1.0" encoding="UTF-8"?>
`,yield`<testsuites name="prompt-evals"${M(t.flatMap(({tests:r})=>r))}>
`;for(let{name:r,tests:o}of t){yield`  <testsuite${u({name:r})}${M(o)}>
`;for(let i of o)yield X(i,r);yield`  </testsuite>
`}yield`</testsuites>
`}function K(e){let t=e.verdict==="fail",n=b(e);return[...e.verdict==="error"?e.problems.map(G):[],...e.gates.map(s=>q(s,t)),...e.cases.map(s=>W(s,t&&n(s)))]}function G(e,t){let{message:n,file:s,line:r}=e;return{name:`problem ${t+1}`,outcome:"error",message:n,body:S(e),file:s,line:r}}function q({name:e,status:t,message:n},s){let r=t==="fail"&&s?"failure":"skipped";return{name:`gate ${e}`,outcome:t==="pass"?"passed":r,message:n}}function W(e,t){let{id:n,file:s,line:r,base:o,head:i}=e,a=typeof i?.latencyMs=="number"?Math.round(i.latencyMs)/1e3:void 0;if(i?.pass&&!t)return{name:n,file:s,line:r,seconds:a,outcome:"passed"};let m=[...v(e),...k(i)].join(" \xB7 ");if(!t)return{name:n,file:s,line:r,seconds:a,outcome:"skipped",message:m};let l=Object.entries({Input:e.input,Expected:e.expected,Base:o?.answer,Head:i?.answer}).flatMap(([O,$])=>$?[`${O}: ${g($,P)}`]:[]).join(`
`);return{name:n,file:s,line:r,seconds:a,outcome:"failure",message:m,body:l}}function X({name:e,outcome:t,message:n="",body:s="",file:r,line:o,seconds:i},a){let m=`    <testcase${u({classname:a,name:e,file:r,line:o,time:i})}`;if(t==="passed")return`${m}/>
`;let l=u({message:g(n,P)});return`${m}><${t}${l}>${d(s)}</${t}></testcase>
`}function M(e){let t=n=>e.filter(s=>s.outcome===n).length;return u({tests:e.length,failures:t("failure"),errors:t("error"),skipped:t("skipped")})}function u(e){return Object.entries(e).map(([t,n])=>n===void 0?"":` ${t}="${typeof n=="string"?d(n):n}"`).join("")}var z=1<<18;async function le(e,t){let{pagePieces:n}=await import("./html-WV36F434.js"),s={"report.json":Q(e),"comment.md":[A(e)],"junit.xml":E(e),"report.html":n(e)};try{await(0,p.mkdir)(t,{recursive:!0}),await Promise.all(Object.entries(s).map(([r,o])=>(0,p.writeFile)((0,B.join)(t,r),V(o))))}catch(r){throw r instanceof Error&&"syscall"in r?new x({message:`The report could not be written: ${r.message}.`,help:"Give --out a folder that can be written to."}):r}}function*Q({suites:e,...t}){let n=(s,r)=>`${JSON.stringify(s,null,1).slice(0,-2)},
 "${r}": [`;yield n(t,"suites");for(let[s,{cases:r,...o}]of e.entries()){yield`${s>0?",":""}
${n(o,"cases")}`;for(let[i,a]of r.entries())yield`${i>0?",":""}
  ${JSON.stringify(a)}`;yield`
 ]
}`}yield`
 ]
}
`}function*V(e){let t="";for(let n of e)t+=n,!(t.length<z)&&(yield t,t="");yield t}export{A as a,le as b};
