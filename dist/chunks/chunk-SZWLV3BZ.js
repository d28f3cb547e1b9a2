import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
import{a as x,b as S,c as g}from"./chunk-3A7TFWXH.js";import{k as T,u as R}from"./chunk-BNNQ5QXP.js";import{a as w,i as d}from"./chunk-YEZVXOHN.js";import{c as l,d as $,e as h,f}from"./chunk-5DY6GA3A.js";import{b,e as j}from"./chunk-AKWS4PQ5.js";import{mkdir as J,writeFile as K}from"node:fs/promises";import{join as q}from"node:path";var G=64e3,B=[w,{suites:30,cases:10,items:20,chars:400},{suites:30,cases:5,items:12,chars:240},{suites:30,cases:2,items:8,chars:180},{suites:20,cases:0,items:8,chars:180},{suites:5,cases:0,items:6,chars:120}],O={suites:1,cases:0,items:3,chars:90};function k(e,{pageUrl:t}={}){for(let n of B){let s=D(g(e,n,t));if(s)return s}return`${v(g(e,O,t))}
`}function D(e){let t="";for(let n of e)if(t+=`${t&&`
`}${A(n)}
`,t.length>G)return;return t}function v(e){return e.map(A).join(`

`)}function A(e){switch(e.kind){case"heading":return`### ${c(e.line)}`;case"paragraph":return e.lines.map(c).join(`  
`);case"smallPrint":return e.lines.map(t=>`<sub>${c(t)}</sub>`).join(`  
`);case"quote":return`> ${c(e.line)}`;case"list":return e.items.map(t=>`- ${c(t)}`).join(`
`);case"table":return[e.header,e.header.map(()=>":--"),...e.rows.map(t=>t.map(c))].map(t=>`| ${t.join(" | ")} |`).join(`
`);case"code":return h(e.text,e.language);case"fold":return`<details${e.open?" open":""}><summary>${e.title}</summary>

${v(e.blocks)}

</details>`}}function c(e){let t=[];for(let n of e)typeof n=="string"&&typeof t.at(-1)=="string"?t.push(`${t.pop()}${n}`):t.push(n);return t.map(I).join("")}var F={pass:"\u2705",fail:"\u274C",warn:"\u26A0\uFE0F",error:"\u{1F6D1}",accepted:"\u2611\uFE0F"};function I(e){if(typeof e=="string")return l(e);if("mark"in e)return F[e.mark];if("url"in e)return`[${e.text}](${e.url.replace(/[\s<>\\]/g,encodeURIComponent).replaceAll("(","%28").replaceAll(")","%29")})`;if(e.style==="code")return $(e.text);if(e.style==="label")return`**${e.text}**`;let t=e.style==="removed"?"del":"ins";return`<${t}>${l(e.text)}</${t}>`}var L=2e3;function*M(e){let t=e.suites.map(r=>({name:r.name,tests:_(r)})),s={name:"verdict",outcome:{pass:"passed",fail:"failure",error:"error"}[e.verdict],message:R(e)};t.unshift({name:"prompt-evals",tests:[s,...e.problems.map(P)]}),yield`<?xml version="1.0" encoding="UTF-8"?>
`,yield`<testsuites name="prompt-evals"${C(t.flatMap(({tests:r})=>r))}>
`;for(let{name:r,tests:o}of t){yield`  <testsuite${u({name:r})}${C(o)}>
`;for(let i of o)yield N(i,r);yield`  </testsuite>
`}yield`</testsuites>
`}function _(e){let t=e.verdict==="fail",n=T(e);return[...e.verdict==="error"?e.problems.map(P):[],...e.gates.map(s=>H(s,t)),...e.cases.map(s=>U(s,t&&n(s)))]}function P(e,t){let{message:n,file:s,line:r}=e;return{name:`problem ${t+1}`,outcome:"error",message:n,body:j(e),file:s,line:r}}function H({name:e,status:t,message:n},s){let r=t==="fail"&&s?"failure":"skipped";return{name:`gate ${e}`,outcome:t==="pass"?"passed":r,message:n}}function U(e,t){let{id:n,file:s,line:r,base:o,head:i}=e,a=typeof i?.latencyMs=="number"?Math.round(i.latencyMs)/1e3:void 0;if(i?.pass&&!t)return{name:n,file:s,line:r,seconds:a,outcome:"passed"};let m=[...S(e),...x(i)].join(" \xB7 ");if(!t)return{name:n,file:s,line:r,seconds:a,outcome:"skipped",message:m};let p=Object.entries({Input:e.input,Expected:e.expected,Base:o?.answer,Head:i?.answer}).flatMap(([E,y])=>y?[`${E}: ${d(y,L)}`]:[]).join(`
`);return{name:n,file:s,line:r,seconds:a,outcome:"failure",message:m,body:p}}function N({name:e,outcome:t,message:n="",body:s="",file:r,line:o,seconds:i},a){let m=`    <testcase${u({classname:a,name:e,file:r,line:o,time:i})}`;if(t==="passed")return`${m}/>
`;let p=u({message:d(n,L)});return`${m}><${t}${p}>${f(s)}</${t}></testcase>
`}function C(e){let t=n=>e.filter(s=>s.outcome===n).length;return u({tests:e.length,failures:t("failure"),errors:t("error"),skipped:t("skipped")})}function u(e){return Object.entries(e).map(([t,n])=>n===void 0?"":` ${t}="${typeof n=="string"?f(n):n}"`).join("")}var W=1<<18;async function le(e,t){let{pagePieces:n}=await import("./html-LOUYGWNA.js"),s={"report.json":X(e),"comment.md":[k(e)],"junit.xml":M(e),"report.html":n(e)};try{await J(t,{recursive:!0}),await Promise.all(Object.entries(s).map(([r,o])=>K(q(t,r),z(o))))}catch(r){throw r instanceof Error&&"syscall"in r?new b({message:`The report could not be written: ${r.message}.`,help:"Give --out a folder that can be written to."}):r}}function*X({suites:e,...t}){let n=(s,r)=>`${JSON.stringify(s,null,1).slice(0,-2)},
 "${r}": [`;yield n(t,"suites");for(let[s,{cases:r,...o}]of e.entries()){yield`${s>0?",":""}
${n(o,"cases")}`;for(let[i,a]of r.entries())yield`${i>0?",":""}
  ${JSON.stringify(a)}`;yield`
 ]
}`}yield`
 ]
}
`}function*z(e){let t="";for(let n of e)t+=n,!(t.length<W)&&(yield t,t="");yield t}export{k as a,le as b};
