import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
import{a as r,c as i}from"./chunk-5MTHRFXQ.js";var o=i((p,e)=>{e.exports=r("node:path")});export{o as a};
