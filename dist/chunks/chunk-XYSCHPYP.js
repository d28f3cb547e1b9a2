import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
import{a as e,c as r}from"./chunk-5MTHRFXQ.js";var s=r((a,i)=>{i.exports=e("node:buffer")});var t=r((b,o)=>{o.exports=e("node:stream")});var u=r((c,p)=>{p.exports=e("node:util")});var x=r((d,q)=>{q.exports=e("node:zlib")});export{s as a,t as b,u as c,x as d};
