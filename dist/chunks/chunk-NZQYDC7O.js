import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
import{b as n}from"./chunk-XJ47LFZ2.js";import{a as t}from"./chunk-5DY6GA3A.js";import{e as s}from"./chunk-AKWS4PQ5.js";var i="\r\x1B[K",l=!!process.stdout.isTTY&&!process.env.NO_COLOR;function b(r){c(),process.stdout.write(`${p(r)}
`)}function w(r){c();for(let o of r)process.stderr.write(`${p(`Error: ${s(o)}`)}
`)}function x(){let{isTTY:r}=process.stderr,o=r?0:Date.now();return(d,f)=>{if(Date.now()-o<(r?100:1e4))return;o=Date.now();let e=`Asked ${d} of ${f}`;process.stderr.write(r?`${i}${e}`:`${e}
`)}}function c(){process.stderr.isTTY&&process.stderr.write(i)}function p(r){return t(n(process.env)(r))}export{l as a,b,w as c,x as d,c as e};
